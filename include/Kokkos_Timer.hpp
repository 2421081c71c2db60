// Timer.
#pragma once

#include <granum/base/macros.hpp>
#include <granum/base/timer.hpp>

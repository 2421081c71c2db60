// clamp.
#pragma once

#include <granum/base/min_max.hpp>

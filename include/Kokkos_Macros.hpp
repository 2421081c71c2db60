// The configuration and function annotation macros.
#pragma once

#include <granum/base/macros.hpp>

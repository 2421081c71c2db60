// The common mathematical functions.
#pragma once

#include <cmath>

#include <granum/base/half.hpp>

// min, max and minmax.
#pragma once

#include <granum/base/min_max.hpp>

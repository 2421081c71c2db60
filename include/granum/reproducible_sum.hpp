// granum::ReproducibleSum.
#pragma once

#include <granum/base/reproducible_sum.hpp>

// The exponential integral, complex error functions and Bessel functions.
#pragma once

#include <granum/base/special_functions.hpp>

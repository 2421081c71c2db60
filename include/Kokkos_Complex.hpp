// complex and its functions.
#pragma once

#include <complex>

#include <granum/base/complex.hpp>

// The configuration macros, under the header name that Kokkos gives them.
#pragma once

#include <granum/config.hpp>

// The constants in Kokkos::numbers.
#pragma once

#include <granum/base/macros.hpp>
#include <granum/base/numbers.hpp>

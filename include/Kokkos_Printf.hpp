// Kokkos::printf.
#pragma once

#include <granum/base/failure.hpp>

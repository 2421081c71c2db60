// What the client's files share.
#pragma once

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE) || defined(KOKKOS_ENABLE_HIP_RELOCATABLE_DEVICE_CODE)
KOKKOS_RELOCATABLE_FUNCTION long square(long i);
#else
KOKKOS_INLINE_FUNCTION long square(long i) { return i * i; }
#endif

// Initializes the library, and adds the squares of 0 to n - 1.
extern "C" long sum_of_squares(long n);

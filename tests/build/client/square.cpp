// A device function in a file of its own, where the configuration allows that.
#include "squares.hpp"

#if defined(KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE) || defined(KOKKOS_ENABLE_HIP_RELOCATABLE_DEVICE_CODE)
KOKKOS_RELOCATABLE_FUNCTION long square(long i) { return i * i; }
#endif

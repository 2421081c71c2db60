// The compiler macros for clang when it compiles HIP.
#pragma once

#include <hip/hip_runtime.h>

#define KOKKOS_ENABLE_PRAGMA_UNROLL 1

#define GRANUM_HOST __host__
#define GRANUM_DEVICE __device__

#ifdef __HIP_DEVICE_COMPILE__
#define GRANUM_DEVICE_PASS
#include <granum/backend/hip/intrinsics.hpp>
#endif

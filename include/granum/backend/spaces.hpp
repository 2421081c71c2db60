// The GPU spaces of this build, under the name `GpuSpaces`.
#pragma once

#include <granum/config.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#include <granum/backend/cuda/spaces.hpp>
#elif defined(KOKKOS_ENABLE_HIP)
#include <granum/backend/hip/spaces.hpp>
#elif defined(KOKKOS_ENABLE_CHECKED)
#include <granum/backend/checked/spaces.hpp>
#endif

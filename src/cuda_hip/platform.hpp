// The files of this folder serve both CUDA and HIP. They are written in CUDA's names, which hip/spelling.hpp turns into
// HIP's. This header declares what differs by more than its spelling; src/cuda and src/hip each define it.
#pragma once

#include <granum/config.hpp>

#ifdef KOKKOS_ENABLE_HIP
#include "hip/spelling.hpp"
#else
#include <cuda_runtime_api.h>
#endif

#include "gpu/vendor.hpp"

namespace granum::detail::cuda_hip {

int device_of(cudaStream_t stream);

// After such an error, every call fails until the process ends.
bool is_kernel_fault(cudaError_t error);
// The remedy for an error that an earlier kernel may have caused.
extern const char* const how_to_find_a_fault;

}  // namespace granum::detail::cuda_hip

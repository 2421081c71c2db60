// Converts between the runtime's own handles and ours.
#pragma once

#include <granum/runtime/instance.hpp>

#include "cuda_hip/platform.hpp"

namespace granum::detail::cuda_hip {

inline cudaStream_t native(gpu::vendor::Stream stream) { return reinterpret_cast<cudaStream_t>(stream); }
inline cudaEvent_t native(gpu::vendor::Event event) { return reinterpret_cast<cudaEvent_t>(event); }

// A new instance on the program's stream. `caller` is for error messages.
Reference instance_on(cudaStream_t stream, bool owned, const char* caller);
const cudaDeviceProp& properties_of(int device);

}  // namespace granum::detail::cuda_hip

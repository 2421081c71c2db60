// What the files of the emulated CUDA runtime share.
#pragma once

#include <granum/backend/checked/cuda/runtime.hpp>

#include "checked/streams.hpp"

namespace granum::detail::checked::cuda {

// Keeps the error for cudaGetLastError, and returns it.
cudaError_t failure(cudaError_t error);

// The null stream is the current device's legacy stream.
Stream stream_of(cudaStream_t stream);

}  // namespace granum::detail::checked::cuda

// What becomes of the results of CUDA calls. Each error is reported or cleared, so that none is left for the program's
// own checks to trip over.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <string>
#include <string_view>

namespace granum::detail::cuda {

// As in "out of memory (cudaErrorMemoryAllocation)".
std::string error_text(cudaError_t error);

// Throws on an error, or ends the program if a kernel has faulted.
void check(cudaError_t error, const char* action, std::string_view label = {});
// For the results that are answers, not errors.
bool is_answer(cudaError_t result, cudaError_t answer);

// For destructors: an error is only a warning.
void tolerate(cudaError_t error, const char* action) noexcept;
// The same for a `call` that needs its device current.
void clean_up(int device, const char* action, const std::function<cudaError_t()>& call) noexcept;

}  // namespace granum::detail::cuda

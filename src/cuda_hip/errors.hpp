// Turns the results of the runtime's calls into errors and warnings. These functions also clear its last error, so that
// the program's own checks do not find one of ours.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cuda_hip/platform.hpp"

namespace granum::detail::cuda_hip {

// Returns a text such as "out of memory (cudaErrorMemoryAllocation)".
std::string error_text(cudaError_t error);

// Throws on an error, or ends the program if a kernel has faulted.
void check(cudaError_t error, const char* action, std::string_view label = {});
// Throws on an error, with the call's text and place.
void check_call(cudaError_t error, const char* call, const char* file, int line);
#define GRANUM_CHECK_CALL(call) ::granum::detail::cuda_hip::check_call(call, #call, __FILE__, __LINE__)
// Whether `result` is `answer`, a code such as cudaErrorNotReady that the caller does not count as an error.
bool is_answer(cudaError_t result, cudaError_t answer);

// For destructors: prints an error as a warning.
void tolerate(cudaError_t error, const char* action) noexcept;
// Makes `device` current, runs `call` and tolerates its result. Does nothing once the runtime has shut down.
void clean_up(int device, const char* action, const std::function<cudaError_t()>& call) noexcept;

}  // namespace granum::detail::cuda_hip

// Turns the results of the runtime's calls into errors and warnings.
#include "cuda_hip/errors.hpp"

#include <granum/base/failure.hpp>
#include <granum/runtime/gpu.hpp>

namespace granum::detail::cuda_hip {
namespace {

const char* remedy(cudaError_t error) {
  switch (error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
#ifdef KOKKOS_ENABLE_CUDA
    case cudaErrorUnsupportedPtxVersion:
#endif
      return "build for this GPU with the matching Kokkos_ARCH option";
    case cudaErrorMemoryAllocation:
      return "free some GPU memory";
    case cudaErrorInvalidResourceHandle:
    case cudaErrorContextIsDestroyed:
      return "keep a stream alive as long as the instances and Views that use it";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
    case cudaErrorStreamCaptureImplicit:
      return "while a stream is being captured, make and drop no View, and wait for nothing";
    default:
      return how_to_find_a_fault;
  }
}

template <class Call>
void warn_if_it_throws(const Call& call) noexcept {
  try {
    call();
  } catch (const std::exception& failure) {
    warn("%s", failure.what());
  }
}

}  // namespace

std::string error_text(cudaError_t error) {
  return std::string(cudaGetErrorString(error)) + " (" + cudaGetErrorName(error) + ")";
}

void check(cudaError_t error, const char* action, std::string_view label) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  const std::string quoted = label.empty() ? "" : " \"" + std::string(label) + '"';
  const std::string text = action + quoted + ": " + error_text(error) + "; " + remedy(error);
  if (is_kernel_fault(error)) fail("%s", text.c_str());
  raise("%s", text.c_str());
}

void check_call(cudaError_t error, const char* call, const char* file, int line) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  raise("%s:%d: %s: %s", file, line, call, error_text(error).c_str());
}

bool is_answer(cudaError_t result, cudaError_t answer) {
  if (result == answer && cudaPeekAtLastError() == answer) cudaGetLastError();
  return result == answer;
}

void tolerate(cudaError_t error, const char* action) noexcept {
  warn_if_it_throws([&] { check(error, action); });
}

void clean_up(int device, const char* action, const std::function<cudaError_t()>& call) noexcept {
  // An object in static storage may be destroyed after the runtime, which leaves nothing to clean up.
  if (int current = 0; is_answer(cudaGetDevice(&current), cudaErrorCudartUnloading)) return;
  warn_if_it_throws([&] {
    const gpu::OnDevice scope(device);
    check(call(), action);
  });
}

}  // namespace granum::detail::cuda_hip

// What CUDA's runtime does in another way than HIP's.
#include <cstdlib>

// A toolkit that is installed in parts may lack this one.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(label) static_cast<void>(label)
#define nvtxRangePop()
#endif

#include "cuda/driver.hpp"
#include "cuda_hip/errors.hpp"
#include "profile/gpu_clock.hpp"

namespace granum::detail {
namespace {

using cuda_hip::check;

cudaPointerAttributes attributes_of(const void* data) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data), "looking up an address");
  return attributes;
}

}  // namespace

namespace cuda_hip {

int device_of(cudaStream_t stream) {
  int device = 0;
#if CUDART_VERSION >= 12080
  GRANUM_CHECK_CALL(cudaStreamGetDevice(stream, &device));
#else
  // The driver's error codes are the runtime's.
  const auto ask = [](CUresult result) { check(static_cast<cudaError_t>(result), "asking for a stream's device"); };
  CUcontext context = nullptr;
  ask(GRANUM_DRIVER(cuStreamGetCtx)(stream, &context));
  ask(GRANUM_DRIVER(cuCtxPushCurrent)(context));
  ask(GRANUM_DRIVER(cuCtxGetDevice)(&device));
  ask(GRANUM_DRIVER(cuCtxPopCurrent)(&context));
#endif
  return device;
}

bool is_kernel_fault(cudaError_t error) {
  return error == cudaErrorIllegalAddress || error == cudaErrorAssert ||
         (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure);
}

const char* const how_to_find_a_fault =
    "an earlier kernel may be the cause: CUDA_LAUNCH_BLOCKING=1 names it, and compute-sanitizer the line";

}  // namespace cuda_hip

namespace gpu::vendor {

bool is_under_sanitizer() { return std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr; }

std::string why_no_device() {
  int count = 0;
  int version = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  cudaDriverGetVersion(&version);
  cudaGetLastError();
  const auto text = [](int number) { return std::to_string(number / 1000) + '.' + std::to_string(number % 1000 / 10); };
  if (error == cudaSuccess) return "none is visible";
  if (version == 0) return "there is no CUDA driver";
  if (error == cudaErrorInsufficientDriver)
    return "the driver supports CUDA " + text(version) + " but this program needs " + text(CUDART_VERSION);
  return cuda_hip::error_text(error);
}

bool has_chosen_device() {
  CUcontext context = nullptr;
  return GRANUM_DRIVER(cuCtxGetCurrent)(&context) == CUDA_SUCCESS && context != nullptr;
}

int device_holding(const void* data) {
  const cudaPointerAttributes attributes = attributes_of(data);
  return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged ? attributes.device : -1;
}

bool is_pageable(const void* data) { return attributes_of(data).type == cudaMemoryTypeUnregistered; }

}  // namespace gpu::vendor

// Nsight shows these labels.
void profile::gpu_clock::push_label(const char* label) { nvtxRangePushA(label); }
void profile::gpu_clock::pop_label() { nvtxRangePop(); }

}  // namespace granum::detail

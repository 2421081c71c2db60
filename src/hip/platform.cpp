// What HIP's runtime does in another way than CUDA's.
#include <optional>

#include "cuda_hip/errors.hpp"
#include "profile/gpu_clock.hpp"

namespace granum::detail {
namespace {

// Before ROCm 6 it is an error to ask about pageable memory.
std::optional<hipPointerAttribute_t> attributes_of(const void* data) {
  hipPointerAttribute_t attributes{};
  const hipError_t result = hipPointerGetAttributes(&attributes, data);
  if (cuda_hip::is_answer(result, hipErrorInvalidValue)) return std::nullopt;
  cuda_hip::check(result, "looking up an address");
  if (attributes.devicePointer == nullptr) return std::nullopt;
  return attributes;
}

}  // namespace

namespace cuda_hip {

int device_of([[maybe_unused]] hipStream_t stream) {
  int device = gpu::vendor::current_device();
#if HIP_VERSION >= 50600000
  if (stream != nullptr) GRANUM_CHECK_CALL(hipStreamGetDevice(stream, &device));
#endif
  return device;
}

bool is_kernel_fault(hipError_t error) {
  return error == hipErrorIllegalAddress || error == hipErrorAssert || error == hipErrorLaunchFailure;
}

const char* const how_to_find_a_fault =
    "an earlier kernel may be the cause: HIP_LAUNCH_BLOCKING=1 names it, and rocgdb the line";

}  // namespace cuda_hip

namespace gpu::vendor {

bool is_under_sanitizer() { return false; }

std::string why_no_device() {
  int count = 0;
  const hipError_t error = hipGetDeviceCount(&count);
  return error == hipSuccess || cuda_hip::is_answer(error, hipErrorNoDevice) ? "none is visible"
                                                                             : cuda_hip::error_text(error);
}

// A thread starts on device 0, which costs nothing to keep current.
bool has_chosen_device() { return true; }

int device_holding(const void* data) {
  const auto attributes = attributes_of(data);
  return attributes && (attributes->hostPointer == nullptr || attributes->isManaged != 0) ? attributes->device : -1;
}

bool is_pageable(const void* data) { return !attributes_of(data); }

}  // namespace gpu::vendor

// ROCm's labels are in a library that a program need not have.
void profile::gpu_clock::push_label(const char*) {}
void profile::gpu_clock::pop_label() {}

}  // namespace granum::detail

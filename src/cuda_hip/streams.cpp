// The part of gpu/vendor.hpp that queues, orders and waits for work on streams.
#include <mutex>
#include <vector>

#include "cuda_hip/errors.hpp"
#include "cuda_hip/handles.hpp"

namespace granum::detail::gpu::vendor {

using cuda_hip::check;
using cuda_hip::is_answer;
using cuda_hip::native;

// The stream is a blocking one, so that a program's own calls on the default stream stay in order with ours.
Stream create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream), "making a stream");
  return reinterpret_cast<Stream>(stream);
}

void wait_for_stream(Stream stream, std::string_view label) {
  check(cudaStreamSynchronize(native(stream)), "waiting for", label);
}

void destroy_stream(int device, Stream stream) noexcept {
  cuda_hip::clean_up(device, "destroying a stream", [&] { return cudaStreamDestroy(native(stream)); });
}

void wait_for_device(std::string_view label) { check(cudaDeviceSynchronize(), "waiting for", label); }

std::uint64_t capture_of(Stream stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  check(cudaStreamGetCaptureInfo(native(stream), &status, &id), "asking after a capture");
  if (status == cudaStreamCaptureStatusInvalidated) check(cudaErrorStreamCaptureInvalidated, "adding to a capture");
  return status == cudaStreamCaptureStatusActive ? id + 1 : 0;
}

// The runtime passes a user object on to every clone and instantiation of its graph, and to launches in flight. ROCm
// has those from 5.3 on.
#if defined(KOKKOS_ENABLE_CUDA) || HIP_VERSION >= 50300000
void keep_with_capture(Stream stream, std::shared_ptr<void> object) {
  constexpr const char* action = "giving a capture its working memory";
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(native(stream), &status, nullptr, &graph), action);
  auto held = std::make_unique<std::shared_ptr<void>>(std::move(object));
  const cudaHostFn_t drop = [](void* own) { delete static_cast<std::shared_ptr<void>*>(own); };
  cudaUserObject_t owner = nullptr;
  check(cudaUserObjectCreate(&owner, held.get(), drop, 1, cudaUserObjectNoDestructorSync), action);
  static_cast<void>(held.release());
  const cudaError_t result = cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove);
  if (result != cudaSuccess) cudaUserObjectRelease(owner, 1);
  check(result, action);
}
#else
void keep_with_capture(Stream, std::shared_ptr<void> object) {
  static std::mutex mutex;
  static auto& kept = *new std::vector<std::shared_ptr<void>>;
  const std::lock_guard lock(mutex);
  kept.push_back(std::move(object));
}
#endif

BesideCaptures::BesideCaptures() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  check(cudaThreadExchangeStreamCaptureMode(&mode), "stepping out of a capture");
  mode_ = mode;
}

BesideCaptures::~BesideCaptures() {
  auto mode = static_cast<cudaStreamCaptureMode>(mode_);
  cuda_hip::tolerate(cudaThreadExchangeStreamCaptureMode(&mode), "returning to a capture");
}

Event create_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  return reinterpret_cast<Event>(event);
}

void destroy_event(int device, Event event) noexcept {
  cuda_hip::clean_up(device, "destroying an event", [&] { return cudaEventDestroy(native(event)); });
}

void record(Event event, Stream stream) { check(cudaEventRecord(native(event), native(stream)), "recording an event"); }

bool has_happened(Event event) {
  const cudaError_t result = cudaEventQuery(native(event));
  if (!is_answer(result, cudaErrorNotReady)) check(result, "asking after an event");
  return result == cudaSuccess;
}

void wait_for_event(Event event) { check(cudaEventSynchronize(native(event)), "waiting for an event"); }

void make_stream_wait(Stream stream, Event event) {
  check(cudaStreamWaitEvent(native(stream), native(event), 0), "ordering after an event");
}

void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, native(stream)), "copying");
}

void set(Stream stream, void* to, char byte, std::size_t bytes) {
  check(cudaMemsetAsync(to, byte, bytes, native(stream)), "filling");
}

KernelLimits prepare_kernel(const void* kernel, const DeviceLimits& device, std::string_view label) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading kernel", label);
#ifdef __HIP_PLATFORM_AMD__
  // The registers of a function that is not inlined may leave room for fewer threads than the kernel's bound. Each of
  // a compute unit's four parts has at most 512 for each lane.
  if (device.warp_width == 64)
    attributes.maxThreadsPerBlock =
        std::min(attributes.maxThreadsPerBlock, 512 / round_up(std::max(attributes.numRegs, 1), 8) * 4 * 64);
#else
  const auto dynamic_shared = static_cast<int>(device.shared_per_block - attributes.sharedSizeBytes);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, dynamic_shared), "loading kernel",
        label);
#endif
  return {attributes.maxThreadsPerBlock, attributes.numRegs, attributes.sharedSizeBytes};
}

void launch(Stream stream, const KernelLaunch& launch, std::string_view label) {
  const LaunchShape& shape = launch.shape;
  check(cudaLaunchKernel(launch.kernel, dim3(shape.blocks), dim3(shape.threads_x, shape.threads_y), launch.arguments,
                         shape.shared_bytes, native(stream)),
        "launching kernel", label);
}

}  // namespace granum::detail::gpu::vendor

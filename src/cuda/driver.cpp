// The GPU driver interface in terms of the CUDA runtime.
#include "gpu/driver.hpp"

#include <cuda_runtime_api.h>

#include <granum/base/atomic_locks.hpp>
#include <granum/base/failure.hpp>

namespace granum::detail::gpu::driver {
namespace {

const char* remedy(cudaError_t error) {
  switch (error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
      return "build for this GPU with the matching Kokkos_ARCH option";
    case cudaErrorMemoryAllocation:
      return "free some GPU memory";
    case cudaErrorInvalidResourceHandle:
    case cudaErrorContextIsDestroyed:
      return "keep a stream alive as long as the instances and Views that use it";
    default:
      return "an earlier kernel may be the cause: CUDA_LAUNCH_BLOCKING=1 names it, and compute-sanitizer the line";
  }
}

// After one of these, every CUDA call fails until the process ends.
bool is_kernel_fault(cudaError_t error) {
  return error == cudaErrorIllegalAddress || error == cudaErrorAssert ||
         (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure);
}

void check(cudaError_t error, const char* action, std::string_view label = {}) {
  if (error == cudaSuccess) return;
  // Reported here, so it must not show up again in the program's own checks.
  cudaGetLastError();
  const std::string quoted = label.empty() ? "" : " \"" + std::string(label) + '"';
  const std::string text =
      action + quoted + ": " + cudaGetErrorString(error) + " (" + cudaGetErrorName(error) + "); " + remedy(error);
  if (is_kernel_fault(error)) fail("%s", text.c_str());
  raise("%s", text.c_str());
}

// For the results that are answers, not errors.
bool is(cudaError_t result, cudaError_t answer) {
  if (result == answer) cudaGetLastError();
  return result == answer;
}

cudaStream_t native(Stream stream) { return reinterpret_cast<cudaStream_t>(stream); }
cudaEvent_t native(Event event) { return reinterpret_cast<cudaEvent_t>(event); }

cudaPointerAttributes attributes_of(const void* data) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data), "looking up an address");
  return attributes;
}

}  // namespace

int count_devices() noexcept {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "asking for the current GPU");
  return device;
}

void set_device(int device) { check(cudaSetDevice(device), "choosing a GPU"); }

DeviceLimits open_device(int device) {
  cudaDeviceProp p{};
  check(cudaGetDeviceProperties(&p, device), "opening a GPU");
  prepare_atomic_locks();
  return {.name = p.name,
          .architecture = "sm_" + std::to_string(10 * p.major + p.minor),
          .memory_bytes = p.totalGlobalMem,
          .warp_width = p.warpSize,
          .usual_team_threads = 128,
          .multiprocessors = p.multiProcessorCount,
          .threads_per_multiprocessor = p.maxThreadsPerMultiProcessor,
          .blocks_per_multiprocessor = p.maxBlocksPerMultiProcessor,
          .registers_per_multiprocessor = p.regsPerMultiprocessor,
          .shared_per_multiprocessor = p.sharedMemPerMultiprocessor,
          .shared_per_block = p.sharedMemPerBlockOptin,
          .shared_overhead_per_block = p.reservedSharedMemPerBlock,
          .can_poll = p.concurrentManagedAccess != 0,
          .reads_pageable_late = p.pageableMemoryAccessUsesHostPageTables != 0};
}

void close_devices() noexcept { release_atomic_locks(); }

void connect_peer(int peer) {
  int possible = 0;
  check(cudaDeviceCanAccessPeer(&possible, current_device(), peer), "connecting two GPUs");
  if (possible == 0) return;
  const cudaError_t result = cudaDeviceEnablePeerAccess(peer, 0);
  if (!is(result, cudaErrorPeerAccessAlreadyEnabled)) check(result, "connecting two GPUs");
}

void* allocate(MemoryKind kind, std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t result = kind == MemoryKind::device    ? cudaMalloc(&data, bytes)
                             : kind == MemoryKind::managed ? cudaMallocManaged(&data, bytes)
                                                           : cudaHostAlloc(&data, bytes, cudaHostAllocPortable);
  if (is(result, cudaErrorMemoryAllocation)) return nullptr;
  check(result, "allocating");
  return data;
}

// These fail only once the context has faulted or ended, and then there is nothing left to free.
void free(MemoryKind kind, void* data) noexcept {
  static_cast<void>(kind == MemoryKind::pinned ? cudaFreeHost(data) : cudaFree(data));
}
void destroy_stream(Stream stream) noexcept {
  cudaStreamSynchronize(native(stream));
  cudaStreamDestroy(native(stream));
}
void destroy_event(Event event) noexcept { cudaEventDestroy(native(event)); }

std::pair<std::size_t, std::size_t> free_and_total_bytes() {
  std::pair<std::size_t, std::size_t> bytes;
  check(cudaMemGetInfo(&bytes.first, &bytes.second), "asking for free memory");
  return bytes;
}

int device_holding(const void* data) {
  const cudaPointerAttributes attributes = attributes_of(data);
  return attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged ? attributes.device : -1;
}

bool is_pageable(const void* data) { return attributes_of(data).type == cudaMemoryTypeUnregistered; }

// A blocking stream, so that a program's own calls on the default stream stay in order with ours.
Stream create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream), "making a stream");
  return reinterpret_cast<Stream>(stream);
}

void wait_for_stream(Stream stream, std::string_view label) {
  check(cudaStreamSynchronize(native(stream)), "waiting for", label);
}

bool is_idle(Stream stream, std::string_view label) {
  const cudaError_t result = cudaStreamQuery(native(stream));
  if (result != cudaErrorNotReady) check(result, "waiting for", label);
  return result == cudaSuccess;
}

void wait_for_device(std::string_view label) { check(cudaDeviceSynchronize(), "waiting for", label); }

Event create_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  return reinterpret_cast<Event>(event);
}

void record(Event event, Stream stream) { check(cudaEventRecord(native(event), native(stream)), "recording an event"); }

bool has_happened(Event event) {
  const cudaError_t result = cudaEventQuery(native(event));
  if (result != cudaErrorNotReady) check(result, "asking after an event");
  return result == cudaSuccess;
}

void wait_for_event(Event event) { check(cudaEventSynchronize(native(event)), "waiting for an event"); }

void make_stream_wait(Stream stream, Event event) {
  check(cudaStreamWaitEvent(native(stream), native(event)), "ordering after an event");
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
  const auto dynamic_shared = static_cast<int>(device.shared_per_block - attributes.sharedSizeBytes);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, dynamic_shared), "loading kernel",
        label);
  return {attributes.maxThreadsPerBlock, attributes.numRegs, attributes.sharedSizeBytes};
}

void launch(Stream stream, const void* kernel, unsigned blocks, unsigned lanes, unsigned rows, std::size_t shared_bytes,
            void** arguments, std::string_view label) {
  check(cudaLaunchKernel(kernel, dim3(blocks), dim3(lanes, rows), arguments, shared_bytes, native(stream)),
        "launching kernel", label);
}

}  // namespace granum::detail::gpu::driver

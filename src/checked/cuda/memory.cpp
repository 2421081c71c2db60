// The emulated CUDA runtime's memory and copies. What it allocates is watched as a View is.
#include "checked/arena.hpp"
#include "checked/checked.hpp"
#include "checked/cuda/handles.hpp"

namespace granum::detail::checked::cuda {
namespace {

namespace vendor = gpu::vendor;

cudaError_t allocate(MemoryKind kind, void** data, std::size_t bytes, const char* function) {
  require_host(function, "");
  *data = bytes != 0 ? vendor::allocate(kind, bytes) : nullptr;
  if (*data != nullptr) watch(*data, bytes, function);
  return *data != nullptr || bytes == 0 ? cudaSuccess : failure(cudaErrorMemoryAllocation);
}

cudaError_t release(void* data, bool is_pinned) {
  if (data == nullptr) return cudaSuccess;
  const Allocation* const allocation = arena.find(data);
  if (vendor::is_pageable(data) || allocation->data != data || allocation->role != Role::view ||
      is_pinned != (allocation->place.kind == MemoryKind::pinned))
    return failure(cudaErrorInvalidValue);
  unwatch(data);
  vendor::free(allocation->place, data);
  return cudaSuccess;
}

cudaError_t wait_and_release(void* data, bool is_pinned) {
  const IncidentalWaits incidental;
  vendor::wait_as_freeing();
  return release(data, is_pinned);
}

bool is_device_memory(const void* data) {
  return !vendor::is_pageable(data) && arena.find(data)->place.kind == MemoryKind::device;
}

}  // namespace
}  // namespace granum::detail::checked::cuda

inline namespace granum_cuda {

namespace checked = granum::detail::checked;
namespace vendor = granum::detail::gpu::vendor;
using granum::detail::MemoryKind;

cudaError_t cudaMalloc(void** data, std::size_t bytes) {
  return checked::cuda::allocate(MemoryKind::device, data, bytes, "cudaMalloc");
}

cudaError_t cudaMallocAsync(void** data, std::size_t bytes, cudaStream_t) {
  return checked::cuda::allocate(MemoryKind::device, data, bytes, "cudaMallocAsync");
}

cudaError_t cudaMallocManaged(void** data, std::size_t bytes, unsigned) {
  return checked::cuda::allocate(MemoryKind::managed, data, bytes, "cudaMallocManaged");
}

cudaError_t cudaMallocHost(void** data, std::size_t bytes, unsigned) {
  return checked::cuda::allocate(MemoryKind::pinned, data, bytes, "cudaMallocHost");
}

cudaError_t cudaHostAlloc(void** data, std::size_t bytes, unsigned flags) { return cudaMallocHost(data, bytes, flags); }

cudaError_t cudaFree(void* data) { return checked::cuda::wait_and_release(data, false); }
cudaError_t cudaFreeHost(void* data) { return checked::cuda::wait_and_release(data, true); }
// The work that is queued runs first, although that does not count as a wait.
cudaError_t cudaFreeAsync(void* data, cudaStream_t) { return checked::cuda::release(data, false); }

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  *free_bytes = vendor::free_bytes();
  *total_bytes = checked::physical_bytes();
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* data) {
  void* const address = const_cast<void*>(data);
  *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, address};
  if (vendor::is_pageable(data)) return cudaSuccess;
  const auto [kind, device] = checked::arena.find(data)->place;
  *attributes = {kind == MemoryKind::device    ? cudaMemoryTypeDevice
                 : kind == MemoryKind::managed ? cudaMemoryTypeManaged
                                               : cudaMemoryTypeHost,
                 device, address, kind == MemoryKind::device ? nullptr : address};
  return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void* data, std::size_t, int, cudaStream_t) {
  const bool is_managed = !vendor::is_pageable(data) && checked::arena.find(data)->place.kind == MemoryKind::managed;
  return is_managed ? cudaSuccess : checked::cuda::failure(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  checked::require_host("cudaMemcpy", "");
  if (bytes == 0) return cudaSuccess;
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if ((to_device && vendor::is_pageable(to)) || (from_device && vendor::is_pageable(from)))
    return checked::cuda::failure(cudaErrorInvalidValue);
  const granum::detail::CopyPlan plan{
      1, {bytes}, {static_cast<char*>(to), 1, {1}}, {static_cast<char*>(const_cast<void*>(from)), 1, {1}}};
  const checked::ProgramsCopy scope(plan, checked::cuda::stream_of(stream));
  vendor::copy(checked::cuda::stream_of(stream), to, from, bytes);
  return cudaSuccess;
}

// A copy within the GPU's memory, and a memset of it, do not make the host wait.
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  if (const cudaError_t error = cudaMemcpyAsync(to, from, bytes, kind); error != cudaSuccess) return error;
  const bool waits = !checked::cuda::is_device_memory(to) || !checked::cuda::is_device_memory(from);
  return waits ? cudaStreamSynchronize(nullptr) : cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* data, int byte, std::size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return cudaSuccess;
  if (vendor::is_pageable(data)) return checked::cuda::failure(cudaErrorInvalidValue);
  vendor::set(checked::cuda::stream_of(stream), data, static_cast<char>(byte), bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* data, int byte, std::size_t bytes) {
  if (const cudaError_t error = cudaMemsetAsync(data, byte, bytes); error != cudaSuccess) return error;
  return checked::cuda::is_device_memory(data) ? cudaSuccess : cudaStreamSynchronize(nullptr);
}

}  // namespace granum_cuda

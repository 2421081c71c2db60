// The part of gpu/vendor.hpp that allocates and frees memory.
#include "cuda_hip/memory.hpp"

#include <atomic>
#include <utility>

#include "cuda_hip/errors.hpp"
#include "gpu/device.hpp"

namespace granum::detail::cuda_hip {
namespace {

// A block that goes to the cache is not freed, so `token` is freed instead, for the same wait. `anchor` stays allocated
// so that NVIDIA's driver does not unmap the page that the two share, which would take 30 times as long.
struct FreeToken {
  void* anchor = nullptr;
  std::atomic<void*> token = nullptr;
};
FreeToken free_tokens[gpu::max_devices];

// Returns null if there is no room.
void* new_token() { return gpu::vendor::allocate(MemoryKind::device, 1); }

}  // namespace

void allocate_free_tokens(int device) {
  free_tokens[device].anchor = new_token();
  free_tokens[device].token = new_token();
}

void release_free_tokens() noexcept {
  for (int device = 0; device < gpu::max_devices; ++device)
    for (void* const block :
         {std::exchange(free_tokens[device].anchor, nullptr), free_tokens[device].token.exchange(nullptr)})
      if (block != nullptr) gpu::vendor::free({MemoryKind::device, device}, block);
}

}  // namespace granum::detail::cuda_hip

namespace granum::detail::gpu::vendor {

using cuda_hip::check;
using cuda_hip::is_answer;

void* allocate(MemoryKind kind, std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t result = kind == MemoryKind::device    ? cudaMalloc(&data, bytes)
                             : kind == MemoryKind::managed ? cudaMallocManaged(&data, bytes, cudaMemAttachGlobal)
                                                           : cudaHostAlloc(&data, bytes, cudaHostAllocPortable);
  if (is_answer(result, cudaErrorMemoryAllocation)) return nullptr;
  check(result, "allocating");
  return data;
}

void free(Place place, void* data) noexcept {
  cuda_hip::clean_up(place.device, "freeing memory",
                     [&] { return place.kind == MemoryKind::pinned ? cudaFreeHost(data) : cudaFree(data); });
}

void wait_as_freeing() {
  std::atomic<void*>& kept = cuda_hip::free_tokens[current_device()].token;
  void* token = kept.exchange(nullptr);
  if (token == nullptr) token = cuda_hip::new_token();
  if (token == nullptr) return wait_for_device("freeing memory");
  check(cudaFree(token), "freeing memory");
  // Another thread may have put one back meanwhile.
  if (void* const surplus = kept.exchange(cuda_hip::new_token())) check(cudaFree(surplus), "freeing memory");
}

std::size_t free_bytes() {
  std::size_t available = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&available, &total), "asking for free memory");
  return available;
}

}  // namespace granum::detail::gpu::vendor

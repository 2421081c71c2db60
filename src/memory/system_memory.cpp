// Gets blocks of memory from the C library, the operating system or the GPU vendor's runtime.
#include "memory/system_memory.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include <granum/base/failure.hpp>
#include <granum/utility/divisor.hpp>

#include "core/system.hpp"
#include "gpu/device.hpp"

namespace granum::detail {
namespace {

// From this size on, malloc maps and unmaps every block itself.
constexpr std::size_t always_mapped_bytes = std::size_t{32} << 20;
// Staggering wastes up to a page, which is too much for blocks smaller than this.
constexpr std::size_t smallest_staggered_bytes = std::size_t{128} << 10;
// Addresses this far apart compete for one set of the first cache level.
constexpr std::size_t cache_set_period = 4096;

// Checked allocates host memory too, in order to watch it.
bool comes_from_vendor(MemoryKind kind) { return kind != MemoryKind::host || is_checked; }

// The system starts all large arrays at the same offset in a page, so they compete for the same sets of the caches and
// TLBs. Starting each one an odd number of pages and a few cache lines after the last spreads them over all sets.
std::size_t next_stagger(std::size_t period, std::size_t alignment) {
  constexpr std::size_t step = 13 * cache_set_period + block_granule;
  static std::atomic<unsigned> count;
  return round_up(count++ * step % period, alignment);
}

// Maps a huge page more than is needed, places the block at a staggered offset, and unmaps the pages around it.
Block map_pages(const BlockRequest& request) {
  const std::size_t page = os::page_bytes();
  const std::size_t reserved = round_up(request.bytes + huge_page_bytes, page);
  void* const mapping = mmap(nullptr, reserved, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return {};

  char* const start = static_cast<char*>(mapping);
  const std::size_t stagger = next_stagger(huge_page_bytes, request.alignment);
  const std::size_t offset = (stagger - reinterpret_cast<std::uintptr_t>(start)) % huge_page_bytes;
  const std::size_t first = offset / page * page;
  const std::size_t last = round_up(offset + request.bytes, page);
  if (first > 0) munmap(start, first);
  if (last < reserved) munmap(start + last, reserved - last);
  const Block block{start + offset, start + first, request.bytes, request.place, true};
  if (request.filled) expect_filling(block, block.data, block.capacity);
  return block;
}

Block allocate_on_heap(const BlockRequest& request) {
  const bool staggers =
      request.bytes >= smallest_staggered_bytes && request.alignment <= cache_set_period && !under_sanitizer();
  const std::size_t offset = staggers ? next_stagger(cache_set_period, request.alignment) : 0;
  void* base = nullptr;
  if (posix_memalign(&base, request.alignment, offset + request.bytes) != 0) return {};
  return {static_cast<char*>(base) + offset, base, request.bytes, request.place};
}

}  // namespace

bool under_sanitizer() {
  static const bool found = [] {
    if constexpr (has_gpu)
      if (gpu::vendor::is_under_sanitizer()) return true;
    return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr || dlsym(RTLD_DEFAULT, "__tsan_init") != nullptr;
  }();
  return found;
}

bool is_mapped(const BlockRequest& request) {
  return request.place.kind == MemoryKind::host &&
         request.bytes >= (request.filled ? 2 * huge_page_bytes : always_mapped_bytes) &&
         request.alignment <= cache_set_period && !under_sanitizer();
}

Block allocate_from_system(const BlockRequest& request) {
  if constexpr (has_gpu) {
    const auto [place, bytes, alignment, filled] = request;
    if (comes_from_vendor(place.kind)) {
      const gpu::OnDevice scope(place.device);
      void* const base = gpu::vendor::allocate(place.kind, bytes + (alignment > block_granule ? alignment : 0));
      const std::size_t gap = (alignment - reinterpret_cast<std::uintptr_t>(base) % alignment) % alignment;
      return {static_cast<char*>(base) + gap, base, bytes, place};
    }
  }
  return is_mapped(request) ? map_pages(request) : allocate_on_heap(request);
}

void return_to_system(const Block& block) noexcept {
  if (block.mapped)
    munmap(block.base, static_cast<char*>(block.data) - static_cast<char*>(block.base) + block.capacity);
  else if (!comes_from_vendor(block.place.kind))
    std::free(block.base);
  else if constexpr (has_gpu)
    gpu::vendor::free(block.place, block.base);
}

// Touching one byte makes a whole huge page resident, so only memory that is about to be filled gets them.
void expect_filling(const Block& block, void* first, std::size_t bytes) {
  if (block.mapped && bytes >= 2 * huge_page_bytes) os::prefer_huge_pages(first, bytes);
}

std::size_t free_system_bytes(Place place) {
  if constexpr (has_gpu) {
    if (on_device(place.kind)) {
      const gpu::OnDevice scope(place.device);
      return gpu::vendor::free_bytes();
    }
  }
  return os::free_memory_bytes();
}

}  // namespace granum::detail

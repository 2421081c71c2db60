// Acquires and releases blocks of memory through the cache.
#include "memory/blocks.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <mutex>
#include <string>

#include <granum/base/failure.hpp>
#include <granum/runtime/bad_alloc.hpp>
#include <granum/utility/divisor.hpp>

#include "gpu/device.hpp"
#include "memory/block_cache.hpp"
#include "settings/variables.hpp"

namespace granum::detail {
namespace {

// The limit is small and fixed, because other libraries allocate too, and a batch job's memory limit is unknown.
constexpr std::size_t default_cache_bytes = std::size_t{64} << 20;
// Sizes are whole words, because an atomic operation on one byte swaps the word that contains it.
constexpr std::size_t atomic_word_bytes = 4;

// There is one cache for each physical memory: the host's, and each GPU's.
struct Caches {
  static int key_of(Place place) { return on_device(place.kind) ? place.device : -1; }

  BlockCache& of(Place place) { return by_memory[key_of(place)]; }

  // Unlike `of`, this creates no cache, so it cannot throw.
  BlockCache* find(Place place) {
    const auto found = by_memory.find(key_of(place));
    return found != by_memory.end() ? &found->second : nullptr;
  }

  bool any_has_excess() const {
    return std::any_of(by_memory.begin(), by_memory.end(),
                       [&](const auto& entry) { return entry.second.has_excess(limit); });
  }

  std::mutex mutex;
  std::map<int, BlockCache> by_memory;
  std::size_t limit = 0;
};

// Never destroyed, because Views in static storage may be freed at any time while the program exits.
Caches& caches() {
  static Caches& instance = *new Caches;
  return instance;
}

std::atomic<std::size_t>& used_bytes(Place place) {
  static std::atomic<std::size_t> used[4][gpu::max_devices];
  return used[static_cast<int>(place.kind)][on_device(place.kind) ? place.device : 0];
}

Place with_device_resolved(Place place, std::string_view label) {
  if constexpr (has_gpu)
    if (place.kind != MemoryKind::host && place.device < 0)
      place.device = gpu::instance_of({{Backend::gpu}, label}).device;
  return place;
}

// Managed blocks are not cached, because a reused one would keep its memory advice and the placement of its pages.
bool is_cached(MemoryKind kind, bool mapped) {
  return (mapped || kind == MemoryKind::device || kind == MemoryKind::pinned) && !is_plain_mode && !under_sanitizer();
}

// Blocks are freed outside the lock, because freeing GPU memory waits for the GPU.
void shrink_caches(bool to_nothing) noexcept {
  const auto next = [&]() -> std::optional<Block> {
    const std::lock_guard lock(caches().mutex);
    for (auto& [memory, cache] : caches().by_memory)
      if (const auto block = cache.take_excess(to_nothing ? 0 : caches().limit)) return block;
    return {};
  };
  while (const std::optional<Block> block = next()) return_to_system(*block);
}

// This evicts nothing, because freeing an evicted block would wait for the GPU. Eviction is left to release_block.
Block take_cached_or_allocate(const BlockRequest& request) {
  bool recurring = false;
  {
    const std::lock_guard lock(caches().mutex);
    BlockCache& cache = caches().of(request.place);
    if (request.alignment == block_granule) {
      if (const std::optional<Block> block = cache.take(request)) return *block;
      recurring = cache.has_freed(request.place.kind, request.bytes);
    }
  }
  Block block = allocate_from_system(request);
  block.recurring = recurring;
  return block;
}

// The block's `base` is null if there is no room.
Block try_to_acquire(BlockRequest request) {
  if (request.bytes > PTRDIFF_MAX) return {};
  const bool cached = is_cached(request.place.kind, is_mapped(request));
  request.bytes = round_up(std::max<std::size_t>(request.bytes, 1), cached ? block_granule : atomic_word_bytes);
  request.alignment = std::max(request.alignment, cached ? block_granule : minimum_alignment);
  const Block block = cached ? take_cached_or_allocate(request) : allocate_from_system(request);
  if (block.base != nullptr) return block;
  trim_cache();
  return allocate_from_system(request);
}

}  // namespace

Block acquire_block(BlockRequest request, std::string_view label) {
  const Place place = request.place = with_device_resolved(request.place, label);
  const Block block = try_to_acquire(request);
  if (block.base == nullptr) {
    const MemoryUse use = memory_use(place);
    throw Kokkos::Experimental::BadAlloc(space_name(place.kind), request.bytes, label,
                                         std::to_string(use.free) + " are free and this program holds " +
                                             std::to_string(use.used) +
                                             ", so free other Views or make this one smaller");
  }
  used_bytes(place).fetch_add(block.capacity, std::memory_order_relaxed);
  return block;
}

void release_block(const Block& block) noexcept {
  used_bytes(block.place).fetch_sub(block.capacity, std::memory_order_relaxed);
  if (!is_cached(block.place.kind, block.mapped)) return return_to_system(block);
  bool kept = false;
  bool must_shrink = false;
  {
    const std::lock_guard lock(caches().mutex);
    BlockCache* const cache = caches().find(block.place);
    kept = cache != nullptr && cache->offer(block, caches().limit);
    must_shrink = caches().any_has_excess();
  }
  if (!kept) return_to_system(block);
  if (must_shrink) shrink_caches(false);
}

void start_cache() {
  const std::optional<int> megabytes = integer_variable("GRANUM_CACHE_MB", 0, INT_MAX, "512");
  set_cache_limit(megabytes ? static_cast<std::size_t>(*megabytes) << 20 : default_cache_bytes);
}

void stop_cache() { set_cache_limit(0); }

MemoryUse memory_use(Place place) {
  place = with_device_resolved(place, "memory_use");
  const std::lock_guard lock(caches().mutex);
  return {free_system_bytes(place), used_bytes(place), caches().of(place).bytes(place.kind)};
}

}  // namespace granum::detail

void granum::set_cache_limit(std::size_t bytes) {
  {
    const std::lock_guard lock(detail::caches().mutex);
    detail::caches().limit = bytes;
  }
  detail::shrink_caches(false);
}

void granum::trim_cache() {
  if (detail::has_retired_buffers()) detail::wait_to_free();
  detail::shrink_caches(true);
}

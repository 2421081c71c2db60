// Blocks of memory from the system, and the cache that keeps freed ones for reuse.
#include "blocks.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include <granum/base/divisor.hpp>
#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "gpu/device.hpp"
#include "settings.hpp"

namespace granum::detail {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
// malloc itself reuses smaller host blocks without a system call.
constexpr std::size_t smallest_cached_host_block = std::size_t{128} << 10;
// What every cached block is aligned to, and its size a multiple of.
constexpr std::size_t block_granule = 256;
// Reusing a block that a GPU may still use means waiting for the GPU. A few more small blocks are cheaper than that.
constexpr std::size_t largest_cheap_block = std::size_t{1} << 20;
constexpr int most_busy_blocks = 4;
// Other libraries allocate behind our back, so the cache takes no more than this or a twentieth of a memory.
constexpr std::size_t default_cache_bytes = std::size_t{2} << 30;

bool on_device(MemoryKind kind) { return kind == MemoryKind::device || kind == MemoryKind::managed; }
// Checked watches host Views too.
bool is_drivers(MemoryKind kind) { return kind != MemoryKind::host || is_checked; }

// A reused block would hide a use after free from these tools, and a rounded size an overrun.
bool under_sanitizer() {
  static const bool found = is_checked || dlsym(RTLD_DEFAULT, "__asan_init") != nullptr ||
                            dlsym(RTLD_DEFAULT, "__tsan_init") != nullptr ||
                            std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr;
  return found;
}

Block allocate_on_host(std::size_t bytes, std::size_t alignment) {
  Block block{nullptr, nullptr, bytes, {}};
  std::size_t offset = 0;
  const bool huge = bytes >= 2 * huge_page_bytes;
  if (bytes >= smallest_cached_host_block && alignment <= page_bytes && !under_sanitizer()) {
    // The system starts large arrays at one place in a page, where they would compete for the same sets of the caches
    // and TLBs. An odd number of pages and a few lines spreads them over all of those.
    constexpr std::size_t step = 13 * page_bytes + block_granule;
    static std::atomic<unsigned> turn;
    offset = round_up(turn++ * step % (huge ? huge_page_bytes : page_bytes), alignment);
  }
  if (posix_memalign(&block.base, std::max(alignment, huge ? huge_page_bytes : 0), offset + bytes) != 0) return {};
  block.data = static_cast<char*>(block.base) + offset;
  // The pages before the data are left out, so that they never take memory.
  if (huge) madvise(static_cast<char*>(block.data) - offset % page_bytes, offset % page_bytes + bytes, MADV_HUGEPAGE);
  return block;
}

Block allocate_from_system(Place place, std::size_t bytes, std::size_t alignment) {
  if constexpr (has_gpu) {
    if (is_drivers(place.kind)) {
      const gpu::OnDevice scope(std::max(place.device, 0));
      void* const base = gpu::driver::allocate(place.kind, bytes + (alignment > block_granule ? alignment : 0));
      const std::size_t gap = (alignment - reinterpret_cast<std::uintptr_t>(base) % alignment) % alignment;
      return {static_cast<char*>(base) + gap, base, bytes, place};
    }
  }
  return allocate_on_host(bytes, alignment);
}

void return_to_system(const Block& block) noexcept {
  if (!is_drivers(block.place.kind))
    std::free(block.base);
  else if constexpr (has_gpu)
    gpu::driver::free(block.place.kind, block.base);
}

struct SystemMemory {
  std::size_t free;
  std::size_t total;
};

SystemMemory system_memory(Place place) {
  if constexpr (has_gpu) {
    if (on_device(place.kind)) {
      const gpu::OnDevice scope(place.device);
      const auto [free, total] = gpu::driver::free_and_total_bytes();
      return {free, total};
    }
  }
  const std::size_t page = sysconf(_SC_PAGESIZE);
  return {sysconf(_SC_AVPHYS_PAGES) * page, sysconf(_SC_PHYS_PAGES) * page};
}

// No process can free another's cache, so the MPI ranks that share a memory share its bound too.
std::size_t default_limit_of(Place place) {
  const int memories = on_device(place.kind) ? std::max(Kokkos::num_devices(), 1) : 1;
  return std::min(default_cache_bytes, system_memory(place).total / 20) / divide_up(local_mpi_ranks(), memories);
}

// The freed blocks of one physical memory: the host's, or one GPU's.
class Cache {
 public:
  struct Entry {
    Block block;
    std::uint64_t freed_at;
  };
  using Entries = std::list<Entry>;

  explicit Cache(Place place) : default_limit(default_limit_of(place)) {}

  // A block that fits without wasting more than a quarter, if possible one that no GPU can still be using.
  std::optional<Entry> take(MemoryKind kind, std::size_t bytes) {
    const auto first = by_size_.lower_bound({kind, bytes, 0});
    const auto last = by_size_.lower_bound({kind, bytes + bytes / 4 + 1, 0});
    int busy = 0;
    auto found = first;
    for (; found != last && busy < most_busy_blocks && !is_idle(*found->second); ++found) ++busy;
    if (found == last || busy == most_busy_blocks) {
      if (busy == 0 || (busy < most_busy_blocks && bytes <= largest_cheap_block)) return {};
      found = first;
    }
    const Entry entry = *found->second;
    by_age_.erase(found->second);
    forget(found);
    return entry;
  }

  static bool is_idle([[maybe_unused]] const Entry& entry) {
    if constexpr (has_gpu) return entry.block.place.kind == MemoryKind::host || gpu::idle_since(entry.freed_at);
    return true;
  }

  void add(const Entry& entry) {
    Entries added{entry};
    by_size_.emplace(key(entry), added.begin());
    by_age_.splice(by_age_.end(), added);
    bytes_[static_cast<int>(entry.block.place.kind)] += entry.block.capacity;
  }

  // Moves the oldest blocks to `evicted` until the rest fit in `limit`.
  void shrink(std::size_t limit, Entries& evicted) {
    while (bytes_[0] + bytes_[1] + bytes_[2] + bytes_[3] > limit) {
      forget(by_size_.find(key(by_age_.front())));
      evicted.splice(evicted.end(), by_age_, by_age_.begin());
    }
  }

  std::size_t bytes(MemoryKind kind) const { return bytes_[static_cast<int>(kind)]; }

  const std::size_t default_limit;

 private:
  using Key = std::tuple<MemoryKind, std::size_t, std::uintptr_t>;
  using Index = std::map<Key, Entries::iterator>;

  static Key key(const Entry& entry) {
    return {entry.block.place.kind, entry.block.capacity, reinterpret_cast<std::uintptr_t>(entry.block.data)};
  }
  void forget(Index::iterator position) {
    bytes_[static_cast<int>(std::get<0>(position->first))] -= std::get<1>(position->first);
    by_size_.erase(position);
  }

  Entries by_age_;
  Index by_size_;
  std::size_t bytes_[4] = {};
};

struct Caches {
  Cache& of(Place place) {
    return by_memory.try_emplace(on_device(place.kind) ? place.device : -1, place).first->second;
  }

  std::mutex mutex;
  std::map<int, Cache> by_memory;
  std::optional<std::size_t> limit = 0;  // empty for each memory's default
};

// Never destroyed, because Views in static storage may be freed at any point of the program's end.
Caches& caches() {
  static Caches& instance = *new Caches;
  return instance;
}

std::atomic<std::size_t>& used_bytes(Place place) {
  static std::atomic<std::size_t> used[4][gpu::max_devices];
  return used[static_cast<int>(place.kind)][on_device(place.kind) ? place.device : 0];
}

Place resolved(Place place, std::string_view label) {
  if constexpr (has_gpu)
    if (place.kind != MemoryKind::host && place.device < 0)
      place.device = gpu::instance_of({{Backend::gpu}, label}).device;
  return place;
}

bool is_cached(MemoryKind kind, std::size_t bytes) {
  return !runs_plain && (kind != MemoryKind::host || bytes >= smallest_cached_host_block);
}

// Frees outside the lock, since freeing GPU memory waits for the GPU.
template <class Change>
void change_caches(const Change& change) {
  Cache::Entries evicted;
  {
    const std::lock_guard lock(caches().mutex);
    change(caches(), evicted);
  }
  for (const Cache::Entry& entry : evicted) return_to_system(entry.block);
}

}  // namespace

Block acquire_block(Place place, std::size_t bytes, std::size_t alignment, std::string_view label) {
  place = resolved(place, label);
  Block block;
  // Whole words, because an atomic on a byte swaps the word around it.
  std::size_t capacity = round_up<std::size_t>(std::max<std::size_t>(bytes, 1), 4);
  const bool possible = bytes <= PTRDIFF_MAX;
  alignment = std::max(alignment, minimum_alignment);
  if (possible && is_cached(place.kind, capacity) && !under_sanitizer()) {
    capacity = round_up(capacity, block_granule);
    alignment = std::max(alignment, block_granule);
    std::optional<Cache::Entry> entry;
    change_caches([&](Caches& all, Cache::Entries&) {
      Cache& cache = all.of(place);
      if (alignment == block_granule) entry = cache.take(place.kind, capacity);
    });
    if (entry) block = entry->block;
    if constexpr (has_gpu)
      if (entry && !Cache::is_idle(*entry)) gpu::fence_all(label);
  }
  if (possible && block.base == nullptr) block = allocate_from_system(place, capacity, alignment);
  if (possible && block.base == nullptr) {
    trim_cache();
    block = allocate_from_system(place, capacity, alignment);
  }
  if (block.base == nullptr) {
    const MemoryUse use = memory_use(place);
    raise(
        "out of memory: \"%s\" needs %zu bytes of %s memory, where %zu are free and this program holds %zu; free "
        "other Views, or make this one smaller",
        std::string(label).c_str(), bytes, space_name(place.kind), use.free, use.used);
  }
  used_bytes(place).fetch_add(block.capacity, std::memory_order_relaxed);
  return block;
}

void release_block(const Block& block) noexcept {
  used_bytes(block.place).fetch_sub(block.capacity, std::memory_order_relaxed);
  if (!is_cached(block.place.kind, block.capacity) || under_sanitizer()) return return_to_system(block);
  Cache::Entry entry{block, 0};
  if constexpr (has_gpu) entry.freed_at = gpu::idle_clock();
  try {
    change_caches([&](Caches& all, Cache::Entries& evicted) {
      Cache& cache = all.of(block.place);
      const std::size_t limit = all.limit.value_or(cache.default_limit);
      if (block.capacity > limit) return evicted.push_back(entry);
      cache.add(entry);
      cache.shrink(limit, evicted);
    });
  } catch (const std::bad_alloc&) {
    return_to_system(block);
  }
}

void start_cache() {
  std::optional<std::size_t> limit;
  if (const std::optional<int> megabytes = integer_variable("GRANUM_CACHE_MB", 0, INT_MAX, "512"))
    limit = static_cast<std::size_t>(*megabytes) << 20;
  change_caches([&](Caches& all, Cache::Entries&) { all.limit = limit; });
}

void stop_cache() { set_cache_limit(0); }

MemoryUse memory_use(Place place) {
  place = resolved(place, "memory_use");
  const std::lock_guard lock(caches().mutex);
  return {system_memory(place).free, used_bytes(place), caches().of(place).bytes(place.kind)};
}

}  // namespace granum::detail

void granum::set_cache_limit(std::size_t bytes) {
  detail::change_caches([&](detail::Caches& all, detail::Cache::Entries& evicted) {
    all.limit = bytes;
    for (auto& [memory, cache] : all.by_memory) cache.shrink(bytes, evicted);
  });
}

void granum::trim_cache() {
  detail::change_caches([](detail::Caches& all, detail::Cache::Entries& evicted) {
    for (auto& [memory, cache] : all.by_memory) cache.shrink(0, evicted);
  });
}

// Hands out the slots of the arena.
#include "checked/arena.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <deque>
#include <mutex>

#include <granum/base/failure.hpp>

#include "core/system.hpp"

namespace granum::detail::checked {

Arena arena;

namespace {

// The red zones catch a pointer that runs off either end. The first also sets the alignment.
constexpr std::size_t red_zone_before = 256;
constexpr std::size_t red_zone_after = 64;
// A longer quarantine catches older dangling pointers, and keeps more small slots in memory.
constexpr std::size_t quarantined_slots = 1024;
// A freed slot of at least this size returns its pages to the system, which costs two system calls.
constexpr std::size_t smallest_unmapped_slot = std::size_t{1} << 16;

struct SlotAllocator {
  std::mutex mutex;
  std::size_t slots_used[Arena::regions] = {};
  std::deque<Allocation*> quarantine[Arena::regions];
  std::size_t bytes_in_use[device_count + 1] = {};  // the host's, then each device's
};

// Never destroyed, because Views in static storage may be freed at any point of the program's end.
SlotAllocator& slot_allocator() {
  static SlotAllocator& instance = *[] {
    constexpr std::size_t bytes = std::size_t{Arena::regions} << Arena::region_bits;
    arena.allocations =
        reinterpret_cast<Allocation**>(reserve_addresses(sizeof(void*) * Arena::regions << Arena::slot_number_bits));
    arena.base = reserve_addresses(3 * bytes);
    arena.bytes = bytes;
    return new SlotAllocator;
  }();
  return instance;
}

std::size_t& bytes_in_use(Place place) {
  return slot_allocator().bytes_in_use[place.kind == MemoryKind::device ? place.device + 1 : 0];
}

std::size_t slot_bytes(std::size_t region) { return std::size_t{1} << (region + Arena::smallest_slot_bits); }

char* slot_holding(const char* address) {
  const std::size_t offset = arena.offset_of(address);
  return arena.base + (offset & -slot_bytes(offset >> Arena::region_bits));
}

// Returns the start of a slot with a blank Allocation, or null if the region is full.
char* take_slot(int region) {
  const std::size_t capacity = std::size_t{1} << std::min(Arena::slot_number_bits, Arena::regions - 1 - region);
  std::size_t& used = slot_allocator().slots_used[region];
  std::deque<Allocation*>& quarantine = slot_allocator().quarantine[region];
  if (used < capacity && quarantine.size() < quarantined_slots) {
    arena.allocations[(std::size_t{1} << Arena::slot_number_bits) * region + used] = new Allocation;
    return arena.base + (std::size_t{1} << Arena::region_bits) * region + used++ * slot_bytes(region);
  }
  if (quarantine.empty()) return nullptr;
  Allocation& oldest = *quarantine.front();
  quarantine.pop_front();
  char* const slot = slot_holding(oldest.data);
  oldest = {};
  return slot;
}

}  // namespace

char* reserve_addresses(std::size_t bytes) {
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    fail("Checked could not reserve %zu GiB of addresses (%s); lift `ulimit -v`, and allow memory overcommit",
         bytes >> 30, std::strerror(errno));
  // A core dump would otherwise go through all of it.
  os::leave_out_of_dumps(start, bytes);
  return static_cast<char*>(start);
}

std::size_t physical_bytes() { return sysconf(_SC_PHYS_PAGES) * os::page_bytes(); }

std::size_t allocated_bytes(Place place) {
  const std::lock_guard lock(slot_allocator().mutex);
  return bytes_in_use(place);
}

Allocation* allocate_in_arena(Place place, std::size_t bytes) {
  const std::lock_guard lock(slot_allocator().mutex);
  if (bytes > physical_bytes() - bytes_in_use(place)) return nullptr;
  const int region = std::bit_width((red_zone_before + bytes + red_zone_after - 1) >> Arena::smallest_slot_bits);
  char* const slot = region < Arena::regions ? take_slot(region) : nullptr;
  if (slot == nullptr) return nullptr;
  if (bytes >= smallest_huge_block) os::prefer_huge_pages(slot, bytes);
  Allocation* const allocation = arena.find(slot);
  allocation->data = slot + red_zone_before;
  allocation->bytes = allocation->capacity = bytes;
  allocation->place = place;
  bytes_in_use(place) += bytes;
  return allocation;
}

void free_in_arena(Allocation& allocation) noexcept {
  const std::size_t region = arena.offset_of(allocation.data) >> Arena::region_bits;
  char* const slot = slot_holding(allocation.data);
  allocation.set_role(Role::freed);
  allocation.free_cells();
  if (slot_bytes(region) >= std::max(smallest_unmapped_slot, os::page_bytes()))
    for (char* start : {slot, arena.flags(slot), arena.aside(slot)}) os::discard_pages(start, slot_bytes(region));
  const std::lock_guard lock(slot_allocator().mutex);
  bytes_in_use(allocation.place) -= allocation.capacity;
  slot_allocator().quarantine[region].push_back(&allocation);
}

}  // namespace granum::detail::checked

// One range of addresses that holds every allocation, so that an address leads to its Allocation in a few instructions.
#pragma once

#include "checked/allocation.hpp"

namespace granum::detail::checked {

// The arena is cut into regions of equal size, one for each size class. Region r is cut into slots of
// 2^(r + smallest_slot_bits) bytes. A slot holds one allocation, with a red zone on each side.
struct Arena {
  static constexpr int region_bits = 37;
  static constexpr int smallest_slot_bits = 9;
  static constexpr int regions = region_bits - smallest_slot_bits + 1;
  static constexpr int slot_number_bits = 24;

  bool holds(const volatile void* address) const { return offset_of(address) < bytes; }

  // Null outside the arena and in a slot that was never used.
  [[gnu::always_inline]] Allocation* find(const volatile void* address) const {
    if (!holds(address)) return nullptr;
    const std::size_t region = offset_of(address) >> region_bits;
    const std::size_t slot = offset_of(address) % (std::size_t{1} << region_bits) >> (region + smallest_slot_bits);
    return allocations[region << slot_number_bits | slot % (1U << slot_number_bits)];
  }

  // Each byte has a byte of flags (byte_flags.hpp), in a second range that follows the arena.
  char* flags(const volatile void* address) const { return base + bytes + offset_of(address); }
  // A third range keeps values for mirrors.hpp.
  char* aside(const volatile void* address) const { return flags(address) + bytes; }

  std::size_t offset_of(const volatile void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(base);
  }

  char* base;
  std::size_t bytes;
  Allocation** allocations;  // by region, then by slot
};

[[gnu::visibility("hidden")]] extern Arena arena;

// Huge pages spare the page faults and TLB misses of large Views and their cells, but would waste memory on small ones.
inline constexpr std::size_t smallest_huge_block = std::size_t{4} << 20;

// Returns zeroed address space that takes memory only where it is touched.
char* reserve_addresses(std::size_t bytes);

std::size_t physical_bytes();
std::size_t allocated_bytes(Place place);

// Null if there is no room.
Allocation* allocate_in_arena(Place place, std::size_t bytes);
// The slot goes into quarantine, so that accesses through dangling pointers find it freed.
void free_in_arena(Allocation& allocation) noexcept;

}  // namespace granum::detail::checked

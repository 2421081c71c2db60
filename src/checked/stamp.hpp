// One access in 64 bits, like a shadow value of ThreadSanitizer: its time, its place in the code, and its type.
#pragma once

#include <cstddef>
#include <cstdint>

namespace granum::detail::checked {

enum class AccessType : std::uint8_t {
  read,
  write,
  same_value_write,  // a plain write of the value that a concurrent thread wrote too
  atomic_read,
  atomic_write,
  atomic_add
};

constexpr bool is_read(AccessType type) { return type == AccessType::read || type == AccessType::atomic_read; }
constexpr bool is_atomic(AccessType type) { return type >= AccessType::atomic_read; }
constexpr bool is_plain_write(AccessType type) {
  return type == AccessType::write || type == AccessType::same_value_write;
}

// From the high bits down: the time, the site and the type. So stamps compare as their times do. The time is that of
// a segment (timeline.hpp), which tells who made the access. A bare time is a Stamp too, and 0 stands for no access.
using Stamp = std::uint64_t;

inline constexpr int type_bits = 4;
inline constexpr int site_bits = 16;
// The step from one time to the next.
inline constexpr Stamp tick = Stamp{1} << (site_bits + type_bits);
inline constexpr Stamp never = ~Stamp{0};

constexpr AccessType type_of(Stamp stamp) { return static_cast<AccessType>(stamp % (1U << type_bits)); }
constexpr Stamp with_type(Stamp stamp, AccessType type) {
  return stamp >> type_bits << type_bits | static_cast<Stamp>(type);
}

// A site is a code address's place in this hash table. Site 0 stands for the addresses that found no room.
[[gnu::visibility("hidden")]] inline const void* sites[1 << site_bits];

// A stamp that holds only the site of `code`.
[[gnu::always_inline]] inline Stamp site_stamp(const void* code) {
  // More probes find room for more addresses, and slow the accesses of those that find none.
  constexpr unsigned probes = 16;
  const auto first = static_cast<std::uint16_t>(reinterpret_cast<std::uintptr_t>(code) * 0x9E3779B97F4A7C15U >> 48);
  for (unsigned probe = 0; probe < probes; ++probe) {
    const auto site = static_cast<std::uint16_t>(first + probe);
    if (sites[site] == code) [[likely]]
      return Stamp{site} << type_bits;
    if (sites[site] != nullptr || site == 0) continue;
    sites[site] = code;
    return Stamp{site} << type_bits;
  }
  return 0;
}

inline const void* code_of(Stamp stamp) { return sites[(stamp >> type_bits) % (1U << site_bits)]; }

// The bytes of an access that is about to happen.
struct Access {
  const char* address;
  std::size_t bytes;
  const void* code;  // the return address of the hook, or null for a queued copy
};

inline Access access_at(const volatile void* address, std::size_t bytes, const void* code) {
  return {const_cast<const char*>(static_cast<const volatile char*>(address)), bytes, code};
}

}  // namespace granum::detail::checked

// One access in 64 bits: when it happened, where in the code, and what it did.
#pragma once

#include <cstdint>

namespace granum::detail::checked {

enum class Use : std::uint8_t {
  read,
  write,
  joint_write,  // several unordered threads stored the same value
  atomic_read,
  atomic_write,
  atomic_add
};

// Stamps compare as their times do. 0 stands for no access.
using Stamp = std::uint64_t;

inline constexpr int use_bits = 4;
inline constexpr int site_bits = 16;
inline constexpr Stamp tick = Stamp{1} << (site_bits + use_bits);
inline constexpr Stamp never = ~Stamp{0};

constexpr Use use_of(Stamp stamp) { return static_cast<Use>(stamp % (1U << use_bits)); }
constexpr Stamp with_use(Stamp stamp, Use use) { return stamp >> use_bits << use_bits | static_cast<Stamp>(use); }
constexpr bool is_plain_write(Use use) { return use == Use::write || use == Use::joint_write; }
constexpr bool is_read(Use use) { return use == Use::read || use == Use::atomic_read; }

// Code addresses by number. Number 0 stands for those that found no room.
[[gnu::visibility("hidden")]] inline const void* sites[1 << site_bits];

inline Stamp site_stamp(const void* code) {
  constexpr unsigned probes = 16;
  const auto first = static_cast<std::uint16_t>(reinterpret_cast<std::uintptr_t>(code) * 0x9E3779B97F4A7C15U >> 48);
  for (unsigned probe = 0; probe < probes; ++probe) {
    const auto site = static_cast<std::uint16_t>(first + probe);
    if (sites[site] == code) [[likely]]
      return Stamp{site} << use_bits;
    if (sites[site] != nullptr || site == 0) continue;
    sites[site] = code;
    return Stamp{site} << use_bits;
  }
  return 0;
}

inline const void* code_of(Stamp stamp) { return sites[(stamp >> use_bits) % (1U << site_bits)]; }

}  // namespace granum::detail::checked

// The checks that every load and store goes through: may this code touch those bytes, does it race with an earlier
// access, and were the bytes written? Read from the bottom up: each function calls the one above it.
#pragma once

#include <cstring>

#include "checked/advice/advice.hpp"
#include "checked/byte_flags.hpp"
#include "checked/host_addresses.hpp"
#include "checked/partial_locals.hpp"
#include "checked/races.hpp"
#include "checked/transfers.hpp"

namespace granum::detail::checked {

// A kernel's own stacks and arguments need none of the checks below, and neither does host code outside the arena.
[[gnu::always_inline]] inline bool is_exempt(AccessType type, const Access& access) {
  if (!context.own.holds(access.address)) return context.thread == nullptr && !arena.holds(access.address);
  on_local_access(type, access);
  return true;
}

// Reports an access to the wrong memory space, to freed memory or out of bounds. Returns the allocation if it is
// watched and the access is valid. A copy engine, unlike a kernel, reaches every memory space.
Allocation* check_address(AccessType type, const Access& access, bool by_copy_engine);

// The rest of the checks of an access by the host, which runs any queued work that may use the same bytes.
void check_host_access(Allocation& allocation, AccessType type, const Access& access);
// Call this before a write to a mirrored View.
void note_mirrored_write(Allocation& allocation, const Access& access);
void report_misaligned(const Allocation& allocation, AccessType type, const Access& access);

// Returns the allocation as check_address does. The slow calls get a copy of `access` to keep it in registers.
[[gnu::always_inline]] inline Allocation* check_bounds_and_races(AccessType type, const Access& access,
                                                                 bool by_copy_engine = false) {
  if (is_exempt(type, access) || context.quiet) return nullptr;
  ThreadState* const thread = context.thread;
  Allocation* allocation = arena.find(access.address);
  // The usual access is a kernel's, within the bounds of memory that its device reaches.
  if (thread == nullptr || allocation == nullptr || (allocation->reaching_devices & current.device_bit) == 0 ||
      !allocation->holds(access.address, access.bytes)) [[unlikely]] {
    allocation = check_address(type, Access(access), by_copy_engine);
    if (allocation == nullptr) return nullptr;
    if (thread == nullptr) {
      check_host_access(*allocation, type, Access(access));
      return allocation;
    }
  }
  if (allocation->place.kind != MemoryKind::host) check_race(*thread, *allocation, type, access);
  if (is_advising && !by_copy_engine) [[unlikely]]
    advice::note_access(*allocation, type, Access(access));
  if (allocation->transfers != 0) [[unlikely]]
    check_transfers(*allocation, type, Access(access));
  if (!is_read(type)) {
    if (!by_copy_engine) note_store({access.address, access.bytes});
    if (allocation->original != nullptr) note_mirrored_write(*allocation, Access(access));
  }
  return allocation;
}

// All the checks of one access. If it `is_aligned`, the compiler takes it to be aligned to its size, up to a word.
[[gnu::always_inline]] inline void check_access(AccessType type, const Access& access, bool is_aligned = true) {
  Allocation* const allocation = check_bounds_and_races(type, access);
  if (allocation == nullptr) return;
  if (is_aligned && context.thread != nullptr) {
    const std::size_t alignment = std::min(access.bytes & -access.bytes, sizeof(void*));
    if ((reinterpret_cast<std::uintptr_t>(access.address) & (alignment - 1)) != 0) [[unlikely]]
      report_misaligned(*allocation, type, Access(access));
    if (type == AccessType::read && access.bytes == sizeof(void*)) check_loaded_word(*allocation, access);
  }
  if (!allocation->has_flags) return;
  if (!is_read(type))
    std::memset(arena.flags(access.address), written_flag, access.bytes);
  else if (*arena.flags(access.address) != written_flag)
    check_written(*allocation, Access(access));
}

template <AccessType type, bool is_aligned>
[[gnu::noinline]] void check_access_out_of_line(const char* address, std::size_t bytes, const void* code) {
  check_access(type, {address, bytes, code}, is_aligned);
}

// How far to prefetch on both sides of a read. Emulated threads take turns in more sequences of addresses than the
// hardware's prefetcher can follow.
inline constexpr int prefetch_bytes = 128;

// What a hook calls for an access that is not atomic. It dismisses the commonest cases inline, using so few registers
// that the hook need not save any.
template <AccessType type, bool is_aligned = false>
[[gnu::always_inline]] inline void on_plain_access(const Access& access) {
  if (context.own.holds(access.address)) [[likely]]
    return on_local_access(type, access);
  if (type == AccessType::read && access.bytes <= widest_skipped_read) {
#pragma GCC unroll 4
    for (const Window& window : read_only_windows)
      if (window.holds(access.address)) {
        __builtin_prefetch(access.address + prefetch_bytes);
        __builtin_prefetch(access.address - prefetch_bytes);
        return;
      }
  }
  if (context.thread != nullptr || arena.holds(access.address))
    check_access_out_of_line<type, is_aligned>(access.address, access.bytes, access.code);
}

}  // namespace granum::detail::checked

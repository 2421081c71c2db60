// Sets the flags of bytes, and reports reads of unwritten ones.
#include "checked/byte_flags.hpp"

#include <algorithm>
#include <cstring>

#include "checked/mirrors.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"

namespace granum::detail::checked {
namespace {

// Fills unwritten memory. A byte that no longer holds it was written by code that Checked cannot see.
constexpr unsigned char poison = 0xFB;
// One byte holds the poison by chance too often, so the unwritten bytes within this distance must hold it too.
constexpr std::size_t poison_margin = 7;

}  // namespace

void enable_flags(Allocation& allocation) {
  if (!allocation.has_flags) std::memset(arena.flags(allocation.data), written_flag, allocation.bytes);
  allocation.has_flags = true;
}

void mark_written(Allocation& allocation, const char* address, std::size_t bytes) {
  if (bytes == allocation.bytes && allocation.original == nullptr) allocation.has_flags = false;
  if (allocation.has_flags) std::memset(arena.flags(address), written_flag, bytes);
}

void mark_unwritten(Allocation& allocation, char* address, std::size_t bytes) {
  if (bytes < allocation.bytes) enable_flags(allocation);
  allocation.has_flags = true;
  // A page of flags that is already zero is only read, and so takes no memory.
  constexpr std::size_t page = 4096;
  for (std::size_t at = 0; at < bytes; at += page) {
    char* const flags = arena.flags(address + at);
    const std::size_t count = std::min(page, bytes - at);
    const bool all_zero = flags[0] == 0 && std::memcmp(flags, flags + 1, count - 1) == 0;
    if (!all_zero) std::memset(flags, 0, count);
  }
  std::memset(address, poison, bytes);
}

void clear_stale(const char* address, std::size_t bytes) {
  char* const flags = arena.flags(address);
  for (std::size_t i = 0; i < bytes; ++i) flags[i] &= written_flag;
}

bool has_flag(const char* address, std::size_t bytes, char flag) {
  const char* const flags = arena.flags(address);
  char any = 0;
  for (std::size_t i = 0; i < bytes; ++i) any |= flags[i];
  return (any & flag) != 0;
}

bool is_unwritten(const Allocation& allocation, const char* address, std::size_t bytes) {
  const auto is_written = [](char flags) { return (flags & written_flag) != 0; };
  if (!allocation.has_flags || std::any_of(arena.flags(address), arena.flags(address) + bytes, is_written))
    return false;
  const char* const begin = std::max<const char*>(address - poison_margin, allocation.data);
  const char* const end = std::min<const char*>(address + bytes + poison_margin, allocation.data + allocation.bytes);
  for (const char* byte = begin; byte < end; ++byte)
    if (!is_written(*arena.flags(byte)) && static_cast<unsigned char>(*byte) != poison) return false;
  return true;
}

void check_written(const Allocation& allocation, const Access& access) {
  if (allocation.original != nullptr && !check_load_is_fresh(allocation, access)) return;
  if (is_unwritten(allocation, access.address, access.bytes))
    report({.bug = Bug::unwritten, .allocation = &allocation, .address = access.address, .code = access.code});
}

void require_written(const void* address, std::size_t bytes) noexcept {
  const Allocation* const allocation = arena.find(address);
  if (allocation == nullptr || !allocation->has_flags || *arena.flags(address) == written_flag) return;
  const Access access = access_at(address, bytes, __builtin_return_address(0));
  // The host cannot tell while a kernel is queued, because that kernel may be about to write the bytes.
  const bool can_tell = context.thread != nullptr || host_has_waited_for_all();
  if (allocation->role != Role::freed && !context.quiet && can_tell && allocation->holds(access.address, bytes))
    check_written(*allocation, access);
}

}  // namespace granum::detail::checked

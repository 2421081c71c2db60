// Keeps the flags that say which side of a mirrored View holds the true value of each byte.
#include "checked/mirrors.hpp"

#include <algorithm>
#include <cstring>

#include "checked/byte_flags.hpp"
#include "checked/copies.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"

namespace granum::detail::checked {
namespace {

// A position is an offset into the original, the View from which the mirrors were made.
std::size_t position_of(const Allocation& side, const char* address) { return side.position + (address - side.data); }

// Null if the side mirrors another part of the original.
char* byte_at(const Allocation& side, std::size_t position) {
  return position - side.position < side.bytes ? side.data + (position - side.position) : nullptr;
}

// Calls visit(side, first, bytes) for the part of each side that corresponds to these bytes of one of them.
template <class Visit>
void for_each_side(const Allocation& any, const char* address, std::size_t bytes, const Visit& visit) {
  const std::size_t start = position_of(any, address);
  for (Allocation* side = any.original; side != nullptr; side = side->next_side) {
    const std::size_t first = std::max(start, side->position);
    const std::size_t end = std::min(start + bytes, side->position + side->bytes);
    if (first < end) visit(*side, side->data + (first - side->position), end - first);
  }
}

bool is_stale(const char* byte) { return (*arena.flags(byte) & stale_flag) != 0; }

// The spare bits keep a hash of the byte, which shows whether code that Checked cannot see has changed it since.
char stale_flags_for(unsigned char value) {
  return static_cast<char>((value ^ value >> 6) << 2 | stale_flag | written_flag);
}

template <class Word>
bool are_stale(const char* flags) {
  constexpr Word in_each_byte = ~Word{0} / 0xFF * stale_flag;
  Word word = 0;
  std::memcpy(&word, flags, sizeof word);
  return (word & in_each_byte) == in_each_byte;
}

void mark_stale(const char* address, std::size_t bytes) {
  char* const flags = arena.flags(address);
  // Most calls are for one element that earlier kernels have written too.
  if (bytes == sizeof(std::uint64_t) ? are_stale<std::uint64_t>(flags)
                                     : bytes == sizeof(std::uint32_t) && are_stale<std::uint32_t>(flags))
    return;
  for (std::size_t i = 0; i < bytes; ++i)
    if ((flags[i] & stale_flag) == 0) flags[i] = stale_flags_for(address[i]);
}

struct Truth {
  const Allocation* side;  // null if the value was set aside
  const char* value;       // null if it was never written
};

Truth truth_of(const Allocation& side, const char* byte) {
  const std::size_t position = position_of(side, byte);
  for (const Allocation* other = side.original; other != nullptr; other = other->next_side)
    if (const char* const theirs = byte_at(*other, position); theirs != nullptr && !is_stale(theirs))
      return {other, *arena.flags(theirs) != 0 ? theirs : nullptr};
  return {nullptr, arena.aside(side.original->data + position)};
}

// A library such as HDF5 may have filled the side. Which of its bytes it wrote is unknown, so all are trusted.
bool was_written_unseen(const Allocation& side) {
  const char* const flags = arena.flags(side.data);
  bool differs = false;
  for (std::size_t i = 0; i < side.bytes; ++i)
    differs |= (flags[i] & stale_flag) != 0 && flags[i] != stale_flags_for(side.data[i]);
  if (differs) forget_staleness(side, side.data, side.bytes);
  return differs;
}

// Calls `visit` for each stale byte.
template <class Visit>
void for_each_stale(const char* address, std::size_t bytes, const Visit& visit) {
  if (!has_flag(address, bytes, stale_flag)) return;
  for (const char* byte = address; byte != address + bytes; ++byte)
    if (is_stale(byte)) visit(byte);
}

// The first stale byte that differs from its true value, or null.
const char* first_wrong_byte(const Allocation& side, const char* address, std::size_t bytes) {
  const char* wrong = nullptr;
  for_each_stale(address, bytes, [&](const char* byte) {
    const char* const value = wrong == nullptr ? truth_of(side, byte).value : nullptr;
    if (value != nullptr && *value != *byte) wrong = byte;
  });
  return wrong;
}

// Keeps the true values of the stale bytes among these, because the side that holds them is about to lose them. Returns
// whether any differs.
bool set_aside(const Allocation& side, const char* address, std::size_t bytes) {
  const char* const wrong = first_wrong_byte(side, address, bytes);
  if (wrong == nullptr) {
    clear_stale(address, bytes);
    return false;
  }
  if (const Allocation* const holder = truth_of(side, wrong).side) side.original->write_set_aside = holder->last_write;
  for_each_stale(address, bytes, [&](const char* byte) {
    const char* const value = truth_of(side, byte).value;
    *arena.aside(side.original->data + position_of(side, byte)) = value != nullptr ? *value : *byte;
  });
  return true;
}

void report_stale(const Allocation& side, const char* byte, const Access& access,
                  const std::shared_ptr<const Launch>& mpi_call) {
  const Quiet quiet;
  const Allocation* const holder = truth_of(side, byte).side;
  const bool was_lost = holder == nullptr && side.original->has_lost_writes;
  const bool on_device = side.place.kind == MemoryKind::device;
  report({.bug = was_lost    ? Bug::lost_write
                 : on_device ? Bug::stale_device_side
                             : Bug::stale_host_side,
          .allocation = &side,
          .address = byte,
          .code = access.code,
          .culprit = mpi_call,
          .other = holder != nullptr ? holder->last_write : side.original->write_set_aside,
          .other_action = was_lost ? "made the write that was lost" : "last wrote the other side"});
  // One finding stands for the whole side.
  clear_stale(side.data, side.bytes);
}

}  // namespace

void outdate_other_sides(Allocation& written, const Access& access) {
  for_each_side(written, access.address, access.bytes, [&](const Allocation& side, const char* first, std::size_t n) {
    if (&side != &written) mark_stale(first, n);
  });
}

void forget_staleness(const Allocation& side, const char* address, std::size_t bytes) {
  for_each_side(side, address, bytes,
                [](const Allocation&, const char* first, std::size_t n) { clear_stale(first, n); });
}

bool check_copy_is_fresh(const Allocation& side, const Access& access, const std::shared_ptr<const Launch>& mpi_call) {
  if (side.original->is_syncing) return true;
  const char* const wrong = first_wrong_byte(side, access.address, access.bytes);
  if (wrong == nullptr || was_written_unseen(side)) {
    clear_stale(access.address, access.bytes);
    return true;
  }
  report_stale(side, wrong, access, mpi_call);
  return false;
}

bool check_load_is_fresh(const Allocation& side, const Access& access) {
  for (std::size_t i = 0; i < access.bytes; ++i)
    if (!is_stale(access.address + i)) return true;
  return check_copy_is_fresh(side, access);
}

bool is_sync(const CopyPlan& plan) {
  const Allocation* const to = arena.find(plan.to.data);
  const Allocation* const from = arena.find(plan.from.data);
  return to != nullptr && from != nullptr && to != from && to->original != nullptr && to->original == from->original &&
         position_of(*to, plan.to.data) == position_of(*from, plan.from.data) &&
         plan.to.element_bytes == plan.from.element_bytes &&
         std::equal(plan.to.stride, plan.to.stride + plan.rank, plan.from.stride);
}

void begin_sync(const CopyPlan& plan) {
  const Quiet quiet;
  const DrainedStreams drained;
  const Allocation& source = *arena.find(plan.from.data);
  bool has_stale = false;
  for_each_span(plan, false, [&](const char*, const char* from, std::size_t n) {
    const std::size_t bytes = n * plan.from.element_bytes;
    if (!has_flag(from, bytes, stale_flag)) return;
    if (!std::exchange(has_stale, true)) was_written_unseen(source);
    source.original->has_lost_writes |= set_aside(source, from, bytes);
  });
  source.original->is_syncing = true;
}

void end_sync(const CopyPlan& plan) {
  const Quiet quiet;
  const DrainedStreams drained;
  arena.find(plan.from.data)->original->is_syncing = false;
  for_each_span(plan, false, [&](const char* to, const char* from, std::size_t n) {
    for_each_stale(from, n * plan.from.element_bytes, [&](const char* byte) { mark_stale(to + (byte - from), 1); });
  });
}

void unpair(Allocation& side) {
  Allocation& original = *side.original;
  if (&side == &original) {
    while (original.next_side != nullptr) {
      Allocation& mirror = *std::exchange(original.next_side, original.next_side->next_side);
      clear_stale(mirror.data, mirror.bytes);
      mirror.original = mirror.next_side = nullptr;
      mirror.position = 0;
    }
  } else {
    was_written_unseen(original);
    for_each_side(side, side.data, side.bytes, [&](const Allocation& other, const char* first, std::size_t n) {
      if (&other != &side) set_aside(other, first, n);
    });
    Allocation** link = &original.next_side;
    while (*link != &side) link = &(*link)->next_side;
    *link = std::exchange(side.next_side, nullptr);
    if (original.next_side == nullptr && !has_flag(original.data, original.bytes, stale_flag))
      original.original = nullptr;
  }
  clear_stale(side.data, side.bytes);
  side.original = nullptr;
  side.position = 0;
}

void pair_mirror(const ViewDescriptor& mirror, const ViewDescriptor& view, bool is_filled) noexcept {
  // A write takes time for each side, so the oldest mirror gives way.
  constexpr int most_mirrors = 6;
  Allocation* const side = arena.find(mirror.data);
  Allocation* const source = arena.find(view.data);
  if (side == nullptr || source == nullptr || side == source || side->original != nullptr || side->bytes == 0 ||
      side->role != Role::view || source->role != Role::view || side->data != mirror.data ||
      mirror.own_space != nullptr || view.own_space != nullptr || in_kernel() ||
      !source->holds(static_cast<const char*>(view.data), side->bytes))
    return;
  for (int r = 0; r < view.rank; ++r)
    if (view.extent[r] > 1 && view.stride[r] != mirror.stride[r]) return;

  const Quiet quiet;
  const DrainedStreams drained;
  if (source->original == nullptr) source->original = source;
  enable_flags(*source);
  enable_flags(*side);
  side->original = source->original;
  side->position = position_of(*source, static_cast<const char*>(view.data));
  if (!is_filled) mark_stale(side->data, side->bytes);
  side->next_side = std::exchange(side->original->next_side, side);

  Allocation* oldest = side;
  for (int count = 0; oldest != nullptr && count < most_mirrors; ++count) oldest = oldest->next_side;
  if (oldest != nullptr && oldest != source) unpair(*oldest);
}

}  // namespace granum::detail::checked

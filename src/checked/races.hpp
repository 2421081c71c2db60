// Detects data races: compares an access with the earlier ones in its shadow cells, and then records it there.
//
// Two accesses to the same bytes race unless both are reads, both are atomic, or one happens before the other
// (happens_before.hpp). races.cpp makes exceptions for a few idioms that work on GPUs.
#pragma once

#include "checked/allocation.hpp"
#include "checked/happens_before.hpp"
#include "checked/read_only.hpp"

namespace granum::detail::checked {

// The slow paths, for cell `number` when it holds an access that may be concurrent. `now` is the new access's stamp.
void check_read(ThreadState& thread, const Allocation& allocation, Stamp write, std::size_t number, Stamp now,
                const Access& access);
void check_and_record_write(ThreadState& thread, const Allocation& allocation, ShadowCell& cell, std::size_t number,
                            Stamp now, const Access& access);

// Concurrent stores of the same value are no race. But a hook is called before its store and is not given the value, so
// the verdict on such a store is deferred until it has happened.
[[gnu::visibility("hidden")]] extern bool has_deferred_store;
void check_deferred_store();
// Call this before the next store, and before another thread or iteration runs.
inline void settle_deferred_store() {
  if (has_deferred_store) [[unlikely]]
    check_deferred_store();
}

// Checks an access against one cell, and records it there. Stamps below `ordered_below` need no closer look.
[[gnu::always_inline]] inline void check_cell(ThreadState& thread, const Allocation& allocation, ShadowCell& cell,
                                              std::size_t number, AccessType type, Stamp now, Stamp ordered_below,
                                              const Access& access) {
  if (is_read(type)) {
    if (cell.write >= ordered_below) check_read(thread, allocation, cell.write, number, now, access);
    // The first read is replaced only if it happens before this one. A later write could otherwise race with it alone.
    const Stamp first = cell.read[0];
    cell.read[first < ordered_below || (first >= current.team_start && has_synced_since(first, thread)) ? 0 : 1] = now;
  } else if (cell.write < ordered_below && cell.read[0] < ordered_below && cell.read[1] < ordered_below) {
    cell = {now, {}};
  } else {
    check_and_record_write(thread, allocation, cell, number, now, access);
  }
}

// How far to prefetch on both sides of a cell. The next iterations will want its neighbours, in either direction.
inline constexpr int prefetch_cells = 8;

// Reports an access by a kernel or a copy if it races with an earlier one, and records it. It must be within bounds.
[[gnu::always_inline]] inline void check_race(ThreadState& thread, Allocation& allocation, AccessType type,
                                              const Access& access) {
  if (is_read(type) && allocation.read_only_in == current.start) return;
  const std::size_t offset = access.address - allocation.data;
  if (((offset | access.bytes) & allocation.cell_mask) != 0) [[unlikely]]
    allocation.fit_cells(offset, access.bytes);
  if (is_read(type)) {
    count_read(allocation);
  } else {
    settle_deferred_store();
    note_write(allocation);
  }

  // After a release only a plain write opens a new segment. Otherwise a loop of atomics would open one each time round.
  if (thread.segment == 0 || (thread.segment_released && type == AccessType::write)) open_segment(thread);
  const Stamp now = with_type(thread.segment | site_stamp(access.code), type);
  // Each team has new scratch, so there only its own accesses since its last barrier count.
  const Stamp ordered_below = allocation.role == Role::scratch ? current.team_synced : current.ordered_below;

  const std::size_t first = offset >> allocation.cell_shift;
  const std::size_t last = (offset + access.bytes - 1) >> allocation.cell_shift;
  if (allocation.cells != nullptr) [[likely]] {
    __builtin_prefetch(allocation.cells + last + prefetch_cells);
    __builtin_prefetch(allocation.cells + last - prefetch_cells);
    for (std::size_t number = first; number <= last; ++number)
      check_cell(thread, allocation, allocation.cells[number], number, type, now, ordered_below, access);
  } else {
    for (std::size_t number = first; number <= last; ++number) {
      // This works on a copy, because looking up a segment may pack the cell's page.
      ShadowCell cell = allocation.packed_cells[number];
      check_cell(thread, allocation, cell, number, type, now, ordered_below, access);
      allocation.packed_cells[number] = cell;
    }
  }
}

// Reports an access by the host, or by an MPI call that it makes, if it has not waited for the work that uses those
// bytes.
void check_host_race(Allocation& allocation, AccessType type, const Access& access,
                     const std::shared_ptr<const Launch>& mpi_call = {});

}  // namespace granum::detail::checked

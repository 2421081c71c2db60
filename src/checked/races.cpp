// Decides which concurrent accesses to the same bytes are races, and which are accepted idioms.
#include "checked/races.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "checked/advice/advice.hpp"
#include "checked/never_destroyed.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"

namespace granum::detail::checked {

bool has_deferred_store = false;

namespace {

// A store that races with `earlier` unless it leaves the bytes that both touch as they were.
struct DeferredStore {
  const Allocation* allocation;
  std::vector<std::pair<const char*, char>> old_bytes;  // each with its address
  Stamp now;
  Stamp earlier;
};
[[gnu::init_priority(101)]] NeverDestroyed<DeferredStore> deferred_storage;
constinit DeferredStore& deferred = deferred_storage.value;

bool is_concurrent(Stamp earlier, const ThreadState& thread, const Allocation& allocation) {
  const bool in_old_scratch = allocation.role == Role::scratch && earlier < current.team_start;
  return !in_old_scratch && !happens_before(earlier, thread);
}

// Names a race by the widest level at which its two threads differ.
Bug classify_race(Stamp now, Stamp earlier) {
  if (!in_current_operation(earlier))
    return current.operation->is_graph_node && operation_of(earlier)->is_graph_node ? Bug::missing_dependency
                                                                                    : Bug::unordered_instances;
  if (current.operation->kind != Operation::Kind::league) return Bug::race_of_iterations;
  const Segment mine = current_segment(now);
  const Segment other = current_segment(earlier);
  if (mine.item != other.item) return Bug::race_of_teams;
  return mine.team_rank != other.team_rank ? Bug::race_of_threads : Bug::race_of_lanes;
}

void report_race(const Allocation& allocation, const char* address, Stamp now, Stamp earlier) {
  const Quiet quiet;
  report({.bug = classify_race(now, earlier),
          .allocation = &allocation,
          .address = address,
          .type = type_of(now),
          .code = code_of(now),
          .earlier = earlier});
}

// The first byte of the access that lies in cell `number`.
const char* address_in_cell(const Allocation& allocation, std::size_t number, const Access& access) {
  return std::max<const char*>(access.address, allocation.data + (number << allocation.cell_shift));
}

// A store that spans several cells comes here for each one that conflicts, and is judged once.
void defer_store(const Allocation& allocation, std::size_t number, const Access& access, Stamp now, Stamp earlier) {
  const Quiet quiet;
  if (!std::exchange(has_deferred_store, true)) {
    deferred.allocation = &allocation;
    deferred.old_bytes.clear();
    deferred.now = now;
    deferred.earlier = earlier;
  }
  const char* const end = std::min(access.address + access.bytes, address_in_cell(allocation, number + 1, access));
  for (const char* byte = address_in_cell(allocation, number, access); byte != end; ++byte)
    deferred.old_bytes.emplace_back(byte, *byte);
}

void check_plain_write(ThreadState& thread, const Allocation& allocation, ShadowCell& cell, std::size_t number,
                       Stamp now, const Access& access) {
  const bool write_is_concurrent = is_concurrent(cell.write, thread, allocation);
  Stamp conflict = write_is_concurrent ? cell.write : 0;
  for (const Stamp read : cell.read)
    if (conflict == 0 && is_concurrent(read, thread, allocation)) conflict = read;

  const bool may_store_same_value =
      write_is_concurrent ? is_plain_write(type_of(cell.write))
                          : type_of(cell.write) == AccessType::same_value_write && in_current_operation(cell.write);
  if (in_current_operation(conflict) && may_store_same_value && !is_strict) {
    defer_store(allocation, number, access, now, conflict);
    // The conflicting access moves among the reads, where a later store of another value still finds it.
    cell.read[0] = conflict;
    cell.write = with_type(now, AccessType::same_value_write);
    return;
  }
  if (conflict != 0) report_race(allocation, address_in_cell(allocation, number, access), now, conflict);
  cell = {now, {}};
}

// Within a kernel, a plain read of a flag, a lock or a running maximum is accepted. A plain read of a sum is not,
// because it sees only a part of the sum.
bool conflicts_with_atomic_write(Stamp earlier, Stamp now) {
  if (type_of(earlier) != AccessType::read) return is_plain_write(type_of(earlier));
  return type_of(now) == AccessType::atomic_add || !in_current_operation(earlier);
}

void check_atomic_write(ThreadState& thread, const Allocation& allocation, ShadowCell& cell, std::size_t number,
                        Stamp now, const Access& access) {
  for (const Stamp earlier : {cell.write, cell.read[0], cell.read[1]})
    if (conflicts_with_atomic_write(earlier, now) && is_concurrent(earlier, thread, allocation))
      report_race(allocation, address_in_cell(allocation, number, access), now, earlier);
  // A plain write moves among the reads, because later atomics must be checked against it too.
  if (is_plain_write(type_of(cell.write)) && in_current_operation(cell.write)) cell.read[0] = cell.write;
  cell.write = now;
}

}  // namespace

void check_read(ThreadState& thread, const Allocation& allocation, Stamp write, std::size_t number, Stamp now,
                const Access& access) {
  const AccessType write_type = type_of(write);
  if (type_of(now) == AccessType::atomic_read && !is_plain_write(write_type)) return;
  if (!is_concurrent(write, thread, allocation)) return;
  if (in_current_operation(write)) {
    // A plain read of a flag or a lock acts as an atomic one.
    if (write_type == AccessType::atomic_write) return acquire(thread);
    if (write_type == AccessType::same_value_write) return;
  }
  report_race(allocation, address_in_cell(allocation, number, access), now, write);
}

void check_and_record_write(ThreadState& thread, const Allocation& allocation, ShadowCell& cell, std::size_t number,
                            Stamp now, const Access& access) {
  const bool is_plain = type_of(now) == AccessType::write;
  // Programs take a lock with an atomic and give it back with a plain store, which then acts as an atomic one.
  const bool unlocks = is_plain && type_of(cell.write) == AccessType::atomic_write && is_own(cell.write, thread);
  if (is_plain && !unlocks) return check_plain_write(thread, allocation, cell, number, now, access);
  check_atomic_write(thread, allocation, cell, number, unlocks ? with_type(now, AccessType::atomic_write) : now,
                     access);
  if (unlocks) release(thread);
}

void check_deferred_store() {
  const Quiet quiet;
  has_deferred_store = false;
  for (const auto& [address, old] : deferred.old_bytes)
    if (*address != old) return report_race(*deferred.allocation, address, deferred.now, deferred.earlier);
}

void check_host_race(Allocation& allocation, AccessType type, const Access& access,
                     const std::shared_ptr<const Launch>& mpi_call) {
  if (is_advising) advice::note_host_use();
  // An atomic store may be the signal that a queued kernel waits for, so that kernel must not run first.
  if (type == AccessType::atomic_write || host_has_waited_for_all()) return;
  const Quiet quiet;
  // Only running the queued work shows which bytes it uses.
  const DrainedStreams drained;
  if (!allocation.has_cells()) return;
  const std::size_t offset = access.address - allocation.data;
  const std::size_t last = (offset + access.bytes - 1) >> allocation.cell_shift;
  for (std::size_t number = offset >> allocation.cell_shift; number <= last; ++number) {
    const ShadowCell cell = allocation.cell(number);
    for (const Stamp earlier : {cell.write, cell.read[0], cell.read[1]}) {
      if ((is_read(type) && is_read(type_of(earlier))) || happens_before_host(earlier)) continue;
      // The host has seen a flag that a kernel set, which counts as waiting for that kernel.
      if (is_atomic(type) && is_atomic(type_of(earlier))) return drained.await(*operation_of(earlier));
      return report({.bug = mpi_call != nullptr ? Bug::mpi_before_fence : Bug::missing_fence,
                     .allocation = &allocation,
                     .address = address_in_cell(allocation, number, access),
                     .type = type,
                     .code = access.code,
                     .culprit = mpi_call,
                     .earlier = earlier});
    }
  }
}

}  // namespace granum::detail::checked

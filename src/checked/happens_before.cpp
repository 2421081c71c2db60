// The order that program order, barriers, and releases and acquires give to the accesses of a kernel.
#include "checked/happens_before.hpp"

#include <algorithm>

#include "checked/grid.hpp"
#include "checked/quiet.hpp"

namespace granum::detail::checked {

// g++ forgets the model unless the definition repeats it.
[[gnu::tls_model("initial-exec")]] __thread Context context;

namespace {

// For each team rank, the time before which the segments of its lanes have been published.
Stamp lanes_released[max_block_threads];

}  // namespace

bool is_own(Stamp earlier, const ThreadState& thread) {
  if (earlier - thread.segment < tick) return true;
  if (!in_current_operation(earlier)) return false;
  const Segment& segment = current_segment(earlier);
  return segment.item == thread.item && segment.team_rank == thread.team_rank && segment.lane == thread.lane;
}

bool happens_before(Stamp earlier, const ThreadState& thread) {
  if (earlier < current.ordered_below) return true;
  if (!in_current_operation(earlier)) {
    const Quiet quiet;
    const Operation* const operation = operation_of(earlier);
    return operation == nullptr || happens_before(*operation, *current.operation);
  }
  if (thread.after_iterations || (earlier >= current.team_start && has_synced_since(earlier, thread))) return true;
  if (is_own(earlier, thread)) return true;
  const std::uint32_t released = current_segment(earlier).released;
  return released != 0 && released <= thread.acquired;
}

void release(ThreadState& thread) {
  const std::uint32_t number = current.releases + 1;
  const auto publish = [&](Segment& segment) {
    if (segment.released == 0) segment.released = current.releases = number;
  };
  if (thread.segment != 0) publish(current_segment(thread.segment));
  thread.segment_released = true;
  if (!in_team()) return;

  // The order is transitive, so this also publishes what barriers have ordered before the thread.
  for (; current.team_released < current.team_synced; current.team_released += tick)
    publish(current_segment(current.team_released));
  Stamp& time = lanes_released[thread.team_rank];
  for (time = std::max(time, current.team_synced); time < thread.lanes_synced; time += tick)
    if (current_segment(time).team_rank == thread.team_rank) publish(current_segment(time));
}

}  // namespace granum::detail::checked

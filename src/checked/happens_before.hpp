// Whether an earlier access happens before what a thread does now. If not, the two are concurrent.
//
// A kernel may have millions of threads, so they have no vector clocks. Barriers are remembered by their times, and
// all atomics and fences act on one shared counter: a thread that acquires sees all that any thread has released. That
// orders more than a GPU does, so it can miss a race but never invents one.
#pragma once

#include "checked/timeline.hpp"

namespace granum::detail::checked {

// A thread as the race detector sees it: one iteration of a box, one vector lane of a team's thread, or a whole copy.
struct ThreadState {
  Stamp segment = 0;  // the time of its segment, or 0 if its next access must open one
  bool segment_released = false;
  bool has_fenced = false;
  bool after_iterations = false;  // it is delivering a reduction's result, which follows every iteration
  std::uint16_t team_rank = 0;
  std::uint16_t lane = 0;
  std::uint32_t acquired = 0;  // it has seen the releases up to this number
  std::uint64_t item = 0;      // the iteration or the league rank
  Stamp lanes_synced = 0;      // when it last synchronized with the other lanes of its team rank

  void begin_item(std::uint64_t number) { *this = {.team_rank = team_rank, .lane = lane, .item = number}; }
};

[[gnu::always_inline]] inline void open_segment(ThreadState& thread) {
  current_segment(current.next) = {thread.item, 0, thread.team_rank, thread.lane};
  thread.segment = current.next;
  thread.segment_released = false;
  current.next += tick;
}

bool happens_before(Stamp earlier, const ThreadState& thread);

// Whether the thread itself made that access.
bool is_own(Stamp earlier, const ThreadState& thread);
// Whether a barrier of the team, or of the thread's lanes, has followed an access by the thread's own team.
[[gnu::always_inline]] inline bool has_synced_since(Stamp earlier, const ThreadState& thread) {
  return earlier < current.team_synced ||
         (earlier < thread.lanes_synced && current_segment(earlier).team_rank == thread.team_rank);
}

// Publishes the thread's accesses so far. They happen before whatever follows a later `acquire`.
void release(ThreadState& thread);
inline void acquire(ThreadState& thread) { thread.acquired = current.releases; }

}  // namespace granum::detail::checked

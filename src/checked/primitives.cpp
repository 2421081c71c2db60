// The GPU primitives that the engine calls from inside a kernel, in terms of the running block.
#include <granum/backend/gpu.hpp>

#include "checked/advice/advice.hpp"
#include "checked/arena.hpp"
#include "checked/barriers.hpp"
#include "checked/block.hpp"
#include "checked/lock_step.hpp"
#include "checked/quiet.hpp"
#include "checked/races.hpp"

namespace granum::detail::checked {
namespace {

// From here on the running thread is a new one to the race detector.
void begin_item(Operation::Kind kind, std::uint64_t item) {
  settle_deferred_store();
  current.operation->kind = kind;
  block.polls = 0;
  if (is_advising) advice::note_item();
  GpuThread& thread = running_thread();
  // An iteration of a box is the same whichever hardware thread runs it.
  thread.team_rank = kind == Operation::Kind::league ? thread.y : 0;
  thread.lane = kind == Operation::Kind::league ? thread.x : 0;
  thread.begin_item(item);
}

void reset_scratch(char* start, std::size_t bytes, const char* label) {
  if (bytes == 0) return;
  const Quiet quiet;
  arena.find(start)->reuse(Role::scratch, label, start, bytes);
}

}  // namespace

unsigned Primitives::thread_x() noexcept { return running_thread().x; }
unsigned Primitives::thread_y() noexcept { return running_thread().y; }
unsigned Primitives::threads_x() noexcept { return block.grid->threads_x; }
unsigned Primitives::threads_y() noexcept { return block.grid->threads_y; }
unsigned Primitives::block_index() noexcept { return block.number; }
unsigned Primitives::block_count() noexcept { return block.grid->blocks; }
unsigned Primitives::hardware_thread() noexcept { return running_thread().number; }

char* Primitives::shared_memory() noexcept { return block.shared != nullptr ? block.shared->data : nullptr; }
std::uint32_t* Primitives::exchange_area() noexcept { return block.memory->exchange_area; }

bool Primitives::sync_block_any(bool mine) noexcept {
  return block_barrier(mine, Returned::missed, __builtin_return_address(0)) != 0;
}

Primitives::LaneMask Primitives::ballot(LaneMask mask, bool vote) noexcept {
  return vote_among_lanes(mask, vote, __builtin_return_address(0));
}

Primitives::LaneMask Primitives::active_ballot(bool vote) noexcept { return vote_among_active_lanes(nullptr, vote); }
Primitives::LaneMask Primitives::active_match(const void* key) noexcept { return vote_among_active_lanes(key, true); }

void shuffle(std::uint64_t mask, std::uint32_t* words, unsigned count, unsigned source) noexcept {
  shuffle_among_lanes(static_cast<gpu::LaneMask>(mask), words, count, source, __builtin_return_address(0));
}

void Primitives::begin_iteration(std::int64_t index) noexcept { begin_item(Operation::Kind::box, index); }

void begin_cell(std::uint64_t number, const gpu::Axis* axes, int rank, bool first_fastest) noexcept {
  // The kernel's first iteration saves the axes, from which a report recovers the indices.
  if (current.operation->kind != Operation::Kind::box) {
    const Quiet quiet;
    current.operation->axes.assign(axes, axes + rank);
    current.operation->first_fastest = first_fastest;
  }
  begin_item(Operation::Kind::box, number);
}

void Primitives::begin_team(const gpu::TeamPlan& plan, unsigned league_rank) noexcept {
  begin_item(Operation::Kind::league, league_rank);
  // The first thread to get here sets the team up.
  if (std::exchange(block.team, league_rank + 1UL) == league_rank + 1UL) return;
  current.team_start = current.team_synced = current.team_released = current.next;
  reset_scratch(shared_memory(), with_slack(plan.shared_bytes), "level-0 scratch");
  reset_scratch(plan.global_scratch + block_index() * plan.global_pitch, with_slack(plan.global_bytes),
                "level-1 scratch");
}

void Primitives::end_team() noexcept { end_of_team_barrier(); }

void Primitives::end_iterations() noexcept {
  settle_deferred_store();
  running_thread().after_iterations = true;
}

}  // namespace granum::detail::checked

// The barriers of a block and of the lanes of a warp, and the votes and shuffles that are built on them.
#pragma once

#include <granum/backend/gpu.hpp>

namespace granum::detail::checked {

// In these, `code` is the caller's address, for the report if some threads never arrive. A mask's lanes are adjacent.

// What a barrier makes of threads that have returned from the kernel. A team's needs them all, but CUDA's own does not.
enum class Returned { missed, excused };
// Returns how many threads of the block voted yes.
unsigned block_barrier(bool vote, Returned returned, const void* code);
// Returns the lanes that voted yes.
gpu::LaneMask vote_among_lanes(gpu::LaneMask mask, bool vote, const void* code);
// Replaces each lane's `count` words by those of its `source` lane.
void shuffle_among_lanes(gpu::LaneMask mask, std::uint32_t* words, unsigned count, unsigned source, const void* code);

// Keeps a block's threads in the same team until all have finished it. A GPU does not wait here, so it orders nothing.
void end_of_team_barrier();

// Call this when no thread can go on: some wait for others that have ended or wait elsewhere. Unless those are
// excused, it reports that. It then lets the waiting threads go on.
void break_deadlock();

}  // namespace granum::detail::checked

// Runs the lanes of a warp in lock step, as AMD's GPUs do, and finds a lane that waits for another of its warp.
//
// Each lane stops before an atomic. When all have stopped, those that might be waiting go first, as a GPU may choose to
// let them. If they keep polling, the others are let go after all. It is a bug if that changes what was being polled.
#pragma once

#include <granum/backend/lock_step.hpp>

#include "checked/stamp.hpp"

namespace granum::detail::checked {

// What a lane has stopped for, in the order in which lanes go on.
enum class Turn : std::uint8_t { repeat, load, swap, update, vote, none };

// Waits until the running lane may do this atomic.
void wait_for_turn(Turn turn, const Access& access);
// Tells what the atomic is about to work on, once its address is known to be good.
void note_old_value(const Access& access);
// Returns those of the lanes that stop here with the same key which voted yes.
gpu::LaneMask vote_among_active_lanes(const void* key, bool vote);

// Call this when no thread is ready. Returns whether any lanes were waiting for their turn.
bool give_turns();
// Call this before each kernel.
void reset_turns();

}  // namespace granum::detail::checked

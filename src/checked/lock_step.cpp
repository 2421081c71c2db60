// Decides which lanes of each warp go next.
#include "checked/lock_step.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "checked/arena.hpp"
#include "checked/block.hpp"
#include "checked/quiet.hpp"
#include "checked/races.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {
namespace {

// The turns for which a lane is passed over before it is let go.
constexpr unsigned patience = 4096;
// A lane whose polls spread over more than this is reading an array, not waiting.
constexpr std::size_t most_polled_bytes = 1024;

struct Lane {
  Turn turn = Turn::none;
  const void* key = nullptr;
  // Its last atomic, and up to eight bytes of what that found.
  const char* address = nullptr;
  const void* code = nullptr;
  std::size_t bytes = 0;
  std::uint64_t found = 0;
  // The atomics in a row that have changed nothing, and the addresses that they span.
  unsigned polls = 0;
  const char* low = nullptr;
  const char* high = nullptr;
  bool has_waited_for_own_warp = false;
};

struct Turns {
  Lane lanes[max_block_threads];
  unsigned passed_over[max_block_threads / gpu::warp_width] = {};
  // The lane that has had to let the others go, and what it was polling then.
  Lane* suspect = nullptr;
  char polled[most_polled_bytes] = {};
  bool has_reported = false;
};
constinit Turns turns;

void stop_for(Turn turn) {
  settle_deferred_store();
  turns.lanes[running_thread().number].turn = turn;
  suspend();
}

void let_go(Lane& lane) {
  lane.turn = Turn::none;
  make_ready(block.threads[&lane - turns.lanes]);
}

void count_votes(std::span<Lane> warp) {
  GpuThread* const threads = block.threads + (warp.data() - turns.lanes);
  for (unsigned first = 0; first < warp.size(); ++first) {
    if (warp[first].turn != Turn::vote) continue;
    const auto takes_part = [&](unsigned l) { return warp[l].turn == Turn::vote && warp[l].key == warp[first].key; };
    gpu::LaneMask votes = 0;
    for (unsigned l = first; l < warp.size(); ++l)
      if (takes_part(l)) votes |= threads[l].votes << l;
    for (unsigned l = first; l < warp.size(); ++l) {
      if (!takes_part(l)) continue;
      threads[l].votes = votes;
      let_go(warp[l]);
    }
  }
}

// Lets the lanes go that have been passed over, and only those, so that any change is theirs.
void let_others_go(std::span<Lane> warp, Turn favoured) {
  for (Lane& lane : warp) {
    if (lane.turn > favoured && lane.turn < Turn::vote) let_go(lane);
    if (lane.turn != favoured || lane.polls < patience / 2 || std::size_t(lane.high - lane.low) > most_polled_bytes)
      continue;
    turns.suspect = &lane;
    std::copy(lane.low, lane.high, turns.polled);
  }
}

void report_wait(const Lane& lane) {
  const Quiet quiet;
  turns.has_reported = true;
  report({.bug = Bug::wait_in_lock_step,
          .allocation = arena.find(lane.address),
          .address = lane.address,
          .code = lane.code,
          .action = "polls it"});
}

std::span<Lane> lanes_of_warp(unsigned warp) {
  const unsigned first = warp * gpu::warp_width;
  return {turns.lanes + first, std::min(gpu::warp_width, block.size - first)};
}

Turn first_turn(std::span<const Lane> warp) { return std::ranges::min(warp, {}, &Lane::turn).turn; }

}  // namespace

void wait_for_turn(Turn turn, const Access& access) {
  Lane& lane = turns.lanes[running_thread().number];
  if (lane.address != nullptr && std::memcmp(lane.address, &lane.found, lane.bytes) == 0) {
    lane.low = lane.polls == 0 ? lane.address : std::min(lane.low, lane.address);
    lane.high = lane.polls == 0 ? lane.address + lane.bytes : std::max(lane.high, lane.address + lane.bytes);
    ++lane.polls;
    if (access.code == lane.code) turn = Turn::repeat;
  } else {
    lane.polls = 0;
  }
  // After one report, favouring the lanes that wait would only take time.
  stop_for(turns.has_reported ? Turn::update : turn);
  // It reports itself, so that the call stack is its own.
  if (std::exchange(lane.has_waited_for_own_warp, false)) report_wait(lane);
}

void note_old_value(const Access& access) {
  Lane& lane = turns.lanes[running_thread().number];
  lane.address = arena.holds(access.address) ? access.address : nullptr;
  lane.code = access.code;
  lane.bytes = std::min<std::size_t>(access.bytes, sizeof lane.found);
  if (lane.address != nullptr) std::memcpy(&lane.found, lane.address, lane.bytes);
}

gpu::LaneMask vote_among_active_lanes(const void* key, bool vote) {
  turns.lanes[running_thread().number].key = key;
  running_thread().votes = vote;
  stop_for(Turn::vote);
  return running_thread().votes;
}

bool give_turns() {
  if (Lane* const suspect = std::exchange(turns.suspect, nullptr))
    suspect->has_waited_for_own_warp = !std::equal(suspect->low, suspect->high, turns.polled);
  const unsigned warps = (block.size - 1) / gpu::warp_width + 1;
  for (unsigned w = 0; w < warps; ++w) {
    if (turns.passed_over[w] < patience) continue;
    turns.passed_over[w] = 0;
    let_others_go(lanes_of_warp(w), first_turn(lanes_of_warp(w)));
    if (block.ready_count != 0) return true;
    turns.suspect = nullptr;
  }
  const RandomOrder order(warps);
  for (unsigned i = 0; i < warps; ++i) {
    const std::span<Lane> warp = lanes_of_warp(order[i]);
    const Turn first = first_turn(warp);
    if (first == Turn::vote) count_votes(warp);
    if (first >= Turn::vote) continue;
    bool passes_over = false;
    const RandomOrder lane_order(warp.size());
    for (unsigned l = 0; l < warp.size(); ++l) {
      Lane& lane = warp[lane_order[l]];
      passes_over |= lane.turn > first && lane.turn < Turn::vote;
      if (lane.turn == first) let_go(lane);
    }
    turns.passed_over[order[i]] = passes_over ? turns.passed_over[order[i]] + 1 : 0;
  }
  return block.ready_count != 0;
}

void reset_turns() {
  std::fill_n(turns.lanes, block.size, Lane());
  std::ranges::fill(turns.passed_over, 0);
  turns.has_reported = false;
}

}  // namespace granum::detail::checked

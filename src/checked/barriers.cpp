// Makes threads wait for each other, and tells the race detector what that orders.
#include "checked/barriers.hpp"

#include <algorithm>
#include <bit>

#include "checked/block.hpp"
#include "checked/partial_locals.hpp"
#include "checked/quiet.hpp"
#include "checked/races.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {
namespace {

using gpu::LaneMask;
using gpu::warp_width;

// What the threads that have arrived so far have brought.
struct Barrier {
  unsigned arrived = 0;
  LaneMask votes = 0;
  std::uint32_t acquired = 0;  // the latest release that any of them has seen
  bool needs_all = false;      // whether any of them counts on the threads that have returned too
};

struct Barriers {
  Barrier whole_block;
  Barrier end_of_team;
  // These are indexed by their first thread, which a row (the threads with the same y) may share with its warp.
  Barrier rows[max_block_threads];
  Barrier warps[max_block_threads];
  std::vector<std::uint32_t> shuffle_buffer;
};
[[gnu::init_priority(101)]] NeverDestroyed<Barriers> barriers_storage;
constinit Barriers& barriers = barriers_storage.value;

// Returns true at once to the last of `expected` threads to arrive, which must then open the barrier. The others wait
// for that, and return false.
bool arrive(Barrier& barrier, unsigned expected, WaitingFor waiting_for, const void* code) {
  settle_deferred_store();
  GpuThread& thread = running_thread();
  barrier.acquired = std::max(barrier.acquired, thread.acquired);
  if (++barrier.arrived == expected) return true;
  thread.waiting_for = waiting_for;
  thread.waiting_at = code;
  suspend();
  return false;
}

// `orders_accesses` is false for the engine's own barriers, which the program cannot rely on.
void pass(GpuThread& thread, const Barrier& complete, bool orders_accesses) {
  thread.votes = complete.votes;
  if (!orders_accesses) return;
  thread.segment = 0;
  thread.acquired = complete.acquired;
  thread.lanes_synced = current.next;
}

// Lets `count` threads go on, from number `first`.
void open_barrier(Barrier& barrier, unsigned first, unsigned count, bool orders_accesses) {
  const Barrier complete = std::exchange(barrier, {});
  const RandomOrder order(count);
  for (unsigned i = 0; i < count; ++i) {
    GpuThread& thread = block.threads[first + order[i]];
    pass(thread, complete, orders_accesses);
    if (&thread != &running_thread()) make_ready(thread);
  }
}

// Gives each of `lanes` threads, from number `first`, the words of its source lane. All read before any writes.
void exchange_shuffled_words(unsigned first, unsigned lanes, unsigned words) {
  const Quiet quiet;
  const unsigned warp = first / warp_width * warp_width;
  std::vector<std::uint32_t>& buffer = barriers.shuffle_buffer;
  buffer.resize(std::max<std::size_t>(buffer.size(), lanes * words));
  std::uint32_t* word = buffer.data();
  for (unsigned t = first; t < first + lanes; ++t) {
    const GpuThread& source = block.threads[warp + block.threads[t].shuffle_source];
    for (unsigned i = 0; i < words; ++i) *word++ = source.shuffle_words[i];
  }
  word = buffer.data();
  for (unsigned t = first; t < first + lanes; ++t)
    for (unsigned i = 0; i < words; ++i) block.threads[t].shuffle_words[i] = *word++;
}

// A barrier for the lanes in `mask`, which collects their votes and shuffles `words` words for each.
void lane_barrier(LaneMask mask, bool vote, unsigned words, const void* code) {
  const unsigned number = running_thread().number;
  const unsigned first_lane = std::countr_zero(mask);
  const unsigned lanes = std::countr_one(mask >> first_lane);
  const unsigned first = number / warp_width * warp_width + first_lane;
  Barrier& barrier = lanes == block.grid->threads_x ? barriers.rows[first] : barriers.warps[first];
  barrier.votes |= LaneMask{vote} << number % warp_width;
  if (!arrive(barrier, lanes, WaitingFor::lanes, code)) return;
  if (words > 0) exchange_shuffled_words(first, lanes, words);
  open_barrier(barrier, first, lanes, in_team() && block.grid->threads_x > 1);
}

bool is_stuck(const GpuThread& thread) {
  return thread.waiting_for == WaitingFor::block || thread.waiting_for == WaitingFor::lanes;
}

// Blames a thread that waits for its lanes if there is one, because the rest of the block may only be waiting for it.
void report_divergence() {
  GpuThread* const end = block.threads + block.size;
  GpuThread* blamed =
      std::find_if(block.threads, end, [](const GpuThread& t) { return t.waiting_for == WaitingFor::lanes; });
  if (blamed == end) blamed = std::find_if(block.threads, end, is_stuck);
  const auto waiting =
      std::count_if(block.threads, end, [&](const GpuThread& t) { return t.waiting_for == blamed->waiting_for; });
  context.thread = blamed;
  report({.bug = blamed->waiting_for == WaitingFor::lanes ? Bug::divergent_lanes : Bug::divergent_team,
          .code = blamed->waiting_at,
          .action = "waits, with " + std::to_string(waiting - 1) + " more of the team's " + std::to_string(block.size) +
                    " threads and lanes,"});
}

}  // namespace

unsigned block_barrier(bool vote, Returned returned, const void* code) {
  Barrier& barrier = barriers.whole_block;
  barrier.needs_all |= returned == Returned::missed;
  barrier.votes += LaneMask{vote};
  if (arrive(barrier, block.size, WaitingFor::block, code)) {
    current.team_synced = current.next;
    open_barrier(barrier, 0, block.size, in_team());
  }
  return running_thread().votes;
}

LaneMask vote_among_lanes(LaneMask mask, bool vote, const void* code) {
  if (std::has_single_bit(mask)) return vote ? mask : 0;
  lane_barrier(mask, vote, 0, code);
  return running_thread().votes;
}

void shuffle_among_lanes(LaneMask mask, std::uint32_t* words, unsigned count, unsigned source, const void* code) {
  if (std::has_single_bit(mask)) return;
  running_thread().shuffle_words = words;
  running_thread().shuffle_source = source % warp_width;
  lane_barrier(mask, false, count, code);
}

void end_of_team_barrier() {
  Barrier& barrier = barriers.end_of_team;
  if (!arrive(barrier, block.size, WaitingFor::end_of_team, nullptr)) return;
  judge_locals();
  open_barrier(barrier, 0, block.size, false);
}

void break_deadlock() {
  const Quiet quiet;
  const Barrier partial = std::exchange(barriers.whole_block, {});
  const std::span threads(block.threads, block.size);
  if (partial.needs_all || is_strict || std::ranges::count(threads, WaitingFor::lanes, &GpuThread::waiting_for) != 0)
    report_divergence();
  if (partial.arrived != 0) current.team_synced = current.next;
  std::fill_n(barriers.rows, block.size, Barrier());
  std::fill_n(barriers.warps, block.size, Barrier());
  for (GpuThread& thread : threads) {
    if (thread.waiting_for == WaitingFor::block) pass(thread, partial, in_team());
    if (is_stuck(thread)) make_ready(thread);
  }
}

}  // namespace granum::detail::checked

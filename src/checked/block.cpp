// Starts the threads of a block, and switches between their fibers.
#include "checked/block.hpp"

#include <sys/mman.h>

#include "checked/barriers.hpp"
#include "checked/loans.hpp"
#include "checked/lock_step.hpp"
#include "checked/quiet.hpp"
#include "checked/races.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {

[[gnu::init_priority(101)]] NeverDestroyed<Block> block_storage;

namespace {

// The bottom of each stack is inaccessible, so that an overflow faults.
constexpr std::size_t stack_guard_bytes = std::size_t{64} << 10;
// The tops of the stacks are staggered by 17 cache lines. Equally aligned ones would compete for the same cache sets.
constexpr std::size_t stack_stagger_bytes = 1088;
constexpr unsigned stack_staggers = 64;
// Yielding more often tries more interleavings, and makes locks slower.
constexpr unsigned atomics_per_yield = 16;
constexpr unsigned polls_before_yield = 3;
// This many polls take several seconds.
constexpr std::uint64_t polls_before_report = std::uint64_t{1} << 26;

// Not inlined, because a fiber may resume in another host thread, where the address of `context` differs.
[[gnu::noinline]] void set_context(ThreadState* thread, bool quiet) {
  context.thread = thread;
  context.quiet = quiet;
}

void run_thread(GpuThread& thread) {
  thread.begin_item(0);
  thread.fiber = block.running;
  set_context(&thread, block.grid->quiet);
  try {
    block.grid->kernel(block.memory->driver, block.memory->functor);
  } catch (...) {
    report({.bug = Bug::host_only, .action = "throws an exception"});
  }
  settle_deferred_store();
  ++block.finished;
}

// The body of every fiber. A thread that never waits needs no switch, because the next starts on the same stack.
[[noreturn]] void run_threads() {
  while (true) {
    while (block.started < block.size) run_thread(block.threads[block.start_order[block.started++]]);
    block.idle[block.idle_count++] = block.running;
    suspend();
  }
}

Fiber* take_idle_fiber() {
  if (block.idle_count > 0) return block.idle[--block.idle_count];
  const Quiet quiet;
  const unsigned number = block.fibers_made++;
  char* const guard = block.memory->stacks[number];
  mprotect(guard, stack_guard_bytes, PROT_NONE);
  const std::size_t stagger = number % stack_staggers * stack_stagger_bytes;
  return new Fiber(guard + stack_guard_bytes, PrivateMemory::stack_bytes - stack_guard_bytes - stagger, run_threads);
}

// Threads that have not started come first, then those that are ready, and the host when all have finished.
Fiber* next_fiber() {
  if (block.started < block.size) return take_idle_fiber();
  if (block.finished == block.size) return &block.launcher;
  if (block.ready_count == 0 && !(gpu_is_in_lock_step && give_turns())) break_deadlock();
  --block.ready_count;
  return block.ready[block.ready_first++ % max_block_threads]->fiber;
}

}  // namespace

void run_block(unsigned number) {
  block.number = number;
  block.start_order = RandomOrder(block.size);
  block.started = block.finished = 0;
  block.team = 0;
  block.running = &block.launcher;
  suspend();
}

void suspend() {
  ThreadState* const thread = context.thread;
  const bool quiet = context.quiet;
  Fiber* const next = next_fiber();
  if (next != block.running) std::exchange(block.running, next)->switch_to(*next);
  set_context(thread, quiet);
}

void maybe_yield() {
  GpuThread& thread = running_thread();
  if (thread.polls < polls_before_yield && random_below(atomics_per_yield) != 0) return;
  settle_deferred_store();
  thread.polls = 0;
  make_ready(thread);
  suspend();
}

void count_polls(bool changes_value, const void* code) {
  GpuThread& thread = running_thread();
  thread.polls = changes_value ? 0 : thread.polls + 1;
  block.polls = changes_value ? 0 : block.polls + 1;
  if (block.polls != polls_before_report) return;
  report_all_unreturned();
  report({.bug = Bug::endless_wait, .code = code, .action = "polls"});
}

}  // namespace granum::detail::checked

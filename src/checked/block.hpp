// Schedules the threads of one block. They run one at a time, and each that has to wait keeps a fiber meanwhile.
#pragma once

#include <granum/backend/gpu.hpp>

#include "checked/allocation.hpp"
#include "checked/fiber.hpp"
#include "checked/grid.hpp"
#include "checked/happens_before.hpp"
#include "checked/never_destroyed.hpp"
#include "checked/random_order.hpp"
#include "checked/recursion.hpp"

namespace granum::detail::checked {

// What only the running kernel can touch, in one range so that one comparison exempts it from checks. Only the pages
// that a kernel touches take memory.
struct PrivateMemory {
  static constexpr std::size_t part_bytes = std::size_t{64} << 10;
  // Twice the local memory that a GPU thread can have.
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20;

  char driver[part_bytes];
  char functor[part_bytes];
  std::uint32_t exchange_area[part_bytes / sizeof(std::uint32_t)];
  char stacks[max_block_threads][stack_bytes];
};

enum class WaitingFor : std::uint8_t { nothing, block, lanes, end_of_team };

// A hardware thread. Its ThreadState starts afresh with each iteration or team that it runs.
struct GpuThread : ThreadState {
  unsigned number = 0;  // within the block
  unsigned x = 0;
  unsigned y = 0;
  unsigned polls = 0;
  CallDepth calls;
  Fiber* fiber = nullptr;
  WaitingFor waiting_for = WaitingFor::nothing;
  const void* waiting_at = nullptr;  // a code address, for reports

  gpu::LaneMask votes = 0;  // the result of its last barrier
  std::uint32_t* shuffle_words = nullptr;
  unsigned shuffle_source = 0;
};

// The block that is running.
struct Block {
  const Grid* grid = nullptr;
  unsigned number = 0;
  unsigned size = 0;
  PrivateMemory* memory = nullptr;
  Allocation* shared = nullptr;
  std::uint64_t team = 0;  // the league rank plus one, or 0 before its first team
  GpuThread threads[max_block_threads];

  RandomOrder start_order;
  unsigned started = 0;
  unsigned finished = 0;
  std::uint64_t polls = 0;

  // A circular queue of the threads that have waited and can go on.
  GpuThread* ready[max_block_threads] = {};
  unsigned ready_first = 0;
  unsigned ready_count = 0;

  Fiber launcher;  // the host's own stack
  Fiber* running = nullptr;
  Fiber* idle[max_block_threads] = {};
  unsigned idle_count = 0;
  unsigned fibers_made = 0;
};

[[gnu::visibility("hidden")]] extern NeverDestroyed<Block> block_storage;
[[gnu::visibility("hidden")]] inline constexpr Block& block = block_storage.value;

inline GpuThread& running_thread() { return *static_cast<GpuThread*>(context.thread); }

inline void make_ready(GpuThread& thread) {
  thread.waiting_for = WaitingFor::nothing;
  block.ready[(block.ready_first + block.ready_count++) % max_block_threads] = &thread;
}

// Runs all the threads of the grid's block with this number.
void run_block(unsigned number);

// Runs other threads. For a thread of the block, it returns after `make_ready` has been called for that thread.
void suspend();

// Lets other threads of the block run: now and then, and at once if this one seems to be waiting for them.
void maybe_yield();
// Counts the atomics in a row that change nothing, and reports a kernel that does nothing else.
void count_polls(bool changes_value, const void* code);

}  // namespace granum::detail::checked

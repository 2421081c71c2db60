// Gives a kernel its arguments, shared memory and threads, and runs each of its blocks.
#include "checked/grid.hpp"

#include <algorithm>

#include <granum/base/failure.hpp>

#include "checked/advice/advice.hpp"
#include "checked/arena.hpp"
#include "checked/block.hpp"
#include "checked/crashes.hpp"
#include "checked/host_addresses.hpp"
#include "checked/loans.hpp"
#include "checked/lock_step.hpp"
#include "checked/partial_locals.hpp"
#include "checked/read_only.hpp"

namespace granum::detail::checked {
namespace {

void load_arguments(const Grid& grid) {
  if (block.memory == nullptr)
    block.memory = reinterpret_cast<PrivateMemory*>(reserve_addresses(sizeof(PrivateMemory)));
  context.own = {reinterpret_cast<const char*>(block.memory), sizeof(PrivateMemory)};
  grid.driver.copy(block.memory->driver, sizeof block.memory->driver);
  grid.functor.copy(block.memory->functor, sizeof block.memory->functor);
  screen_functor(block.memory->functor, grid.functor.size());
}

// Null if the kernel needs none.
Allocation* allocate_shared_memory(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  Allocation* const shared = allocate_in_arena({MemoryKind::device, current.operation->device}, bytes);
  if (shared == nullptr) fail("Checked has no memory left for a team's scratch; run a smaller problem");
  return shared;
}

void number_threads(const Grid& grid) {
  block.size = grid.threads_x * grid.threads_y;
  for (unsigned t = 0; t < block.size; ++t) {
    GpuThread& thread = block.threads[t] = {};
    thread.number = t;
    thread.x = t % grid.threads_x;
    thread.y = t / grid.threads_x;
  }
}

}  // namespace

void run_grid(const Grid& grid) {
  prepare_for_crashes();
  block.grid = &grid;
  current.operation->vector_length = grid.threads_x;
  load_arguments(grid);
  block.shared = allocate_shared_memory(grid.shared_bytes);
  number_threads(grid);
  if constexpr (gpu_is_in_lock_step) reset_turns();

  const RandomOrder order(grid.blocks);
  for (unsigned b = 0; b < grid.blocks; ++b) run_block(order[b]);

  if (is_advising) advice::note_end_of_kernel();
  note_store({});
  forget_locals();
  report_unreturned_states();
  std::ranges::fill(read_only_windows, Window());
  if (block.shared != nullptr) free_in_arena(*block.shared);
}

}  // namespace granum::detail::checked

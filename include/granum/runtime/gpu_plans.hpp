// What the planner of a GPU launch tells the kernel. src/planning fills these in, and engine/gpu reads them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <granum/utility/divisor.hpp>

namespace granum::detail::gpu {

// A block of this many threads can launch however many registers its kernel uses.
inline constexpr int always_launchable_threads = 256;

// The grid of a launch. A league has its vector lanes along x and its team members along y. Others use only x.
struct LaunchShape {
  std::uint32_t threads() const { return threads_x * threads_y; }

  std::uint32_t blocks = 0;
  std::uint32_t threads_x = 1;
  std::uint32_t threads_y = 1;
  std::size_t shared_bytes = 0;  // dynamic shared memory for each block
};

// Which of its possible shapes the launch of a loop has.
struct ShapeChoice {
  int number = 0;
  int shapes = 1;  // counted only if the specializer asked for a number
  bool is_league = false;
  std::uint64_t items = 0;  // the cells or teams, by which the times of launches are compared
};

// One axis of a box, cut into tiles. A block covers one tile at a time.
struct Axis {
  std::int64_t begin;
  std::uint64_t extent;
  Divisor threads;  // of a block along this axis
  Divisor tiles;
};

// A tile has one cell for each thread, except that the first `long_tiles` along the last axis are longer by `surplus`
// cells. Their threads take several steps along that axis.
struct TileCounts {
  std::uint32_t tiles;  // in the whole box
  std::uint32_t long_tiles;
  std::uint32_t surplus;
};

// The value that a reduction or scan computes.
struct ValueSize {
  std::size_t bytes;
  std::size_t alignment;
  bool in_registers;  // false for arrays and large values, which are accumulated in memory
  bool to_host;       // whether the host waits for the result
};

// The memory through which the threads and blocks of a reduction combine their values.
struct ReductionWorkspace {
  // One value for each block, and a count of the blocks that have stored theirs. Both are null for a single block.
  void* partials;
  std::uint32_t* finished_blocks;
  // A value that is not in registers has one slot for each thread. The slots are in shared memory if this is null.
  char* slots;
  std::size_t slot_bytes;
  void* mailbox;  // pinned memory for a result that the host waits for, or null
};

struct ScanPlan {
  std::int64_t begin;
  std::uint64_t extent;
  std::uint32_t log_items;  // each thread takes 2^log_items items
  std::uint32_t epoch;      // marks the status words that this launch wrote
  std::uint32_t* tickets;   // a counter that gives out the tiles in the order in which blocks start
  std::uint64_t* status;    // where tiles publish their totals and prefixes to later tiles
  void* mailbox;            // pinned memory for a total that the host waits for, or null
};

// The most items that one thread of a scan takes, for values of this size. A larger tile means fewer look-backs, but
// its data must stay in the L2 cache until the functor's second call.
KOKKOS_FUNCTION constexpr unsigned scan_items(std::size_t bytes) {
  constexpr std::size_t bytes_per_thread = 128;
  unsigned items = 32;
  while (items > 1 && items * bytes > bytes_per_thread) items /= 2;
  return items;
}

// A league and its scratch memory. Level 0 is in shared memory, and level 1 in global memory.
struct TeamPlan {
  int league_size;
  std::uint32_t shared_bytes;  // for each team
  char* global_scratch;
  std::size_t global_bytes;  // for each team
  std::size_t global_pitch;  // from one block's scratch to the next one's
};

}  // namespace granum::detail::gpu

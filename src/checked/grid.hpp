// Runs the blocks of a kernel, one after the other, and the threads of a block as fibers, all in a seeded order.
#pragma once

#include <cstdint>
#include <string>

namespace granum::detail::checked {

inline constexpr unsigned max_block_threads = 1024;

struct Grid {
  void (*kernel)(const void* driver, const void* functor);
  std::string driver;  // the bytes of the arguments
  std::string functor;
  unsigned blocks;
  unsigned lanes;
  unsigned rows;
  std::size_t shared_bytes;
  bool quiet;
};

void seed_schedule(std::uint64_t seed);
void run_grid(const Grid& grid);

// Lets other threads of the block run: now and then, and at once if this one seems to wait for them.
void maybe_yield();
// Reports a kernel whose threads only poll.
void note_atomic(bool changes, const void* code);

}  // namespace granum::detail::checked

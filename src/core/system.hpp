// What the library asks of the operating system, in one form for Linux and macOS.
#pragma once

#include <csignal>
#include <cstddef>

namespace granum::detail::os {

// Those that this process may run on.
int usable_cores();

// A thread that is started meanwhile gets none of the program's signals, apart from those of its own accesses.
class BlockedSignals {
 public:
  BlockedSignals();
  ~BlockedSignals();

 private:
  sigset_t before_;
};

std::size_t page_bytes();
std::size_t free_memory_bytes();

// These two are hints, for any range of mapped memory.
void prefer_huge_pages(void* start, std::size_t bytes);
void leave_out_of_dumps(void* start, std::size_t bytes);
// Gives whole pages of an anonymous mapping back to the system. They then read as zero.
void discard_pages(void* start, std::size_t bytes);

}  // namespace granum::detail::os

// The calls that Linux and macOS do not share.
#pragma once

#include <cstddef>

namespace granum::detail::os {

// Those that this process may run on.
int usable_cores();

std::size_t page_bytes();
std::size_t free_memory_bytes();

// These two are hints, for any range of mapped memory.
void prefer_huge_pages(void* start, std::size_t bytes);
void leave_out_of_dumps(void* start, std::size_t bytes);
// Gives whole pages of an anonymous mapping back to the system. They then read as zero.
void discard_pages(void* start, std::size_t bytes);

}  // namespace granum::detail::os

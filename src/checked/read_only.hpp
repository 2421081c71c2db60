// Skips the checks of reads from Views that the running kernel seems never to write.
//
// Most reads are of such Views, and checking each would take most of Checked's time. The price is a missed race between
// a skipped read and the kernel's first write to that View.
#pragma once

#include <utility>

#include "checked/allocation.hpp"
#include "checked/timeline.hpp"

namespace granum::detail::checked {

// A kernel's first reads of a View are always checked. More of them miss fewer races, and take longer.
inline constexpr std::uint32_t reads_always_checked = 1U << 18;

// A read of up to `widest_skipped_read` bytes that starts in one of these is skipped. They are empty on every host
// thread but the one that is running a kernel.
[[gnu::visibility("hidden"), gnu::tls_model("initial-exec")]] extern __thread Window read_only_windows[4];
inline constexpr std::size_t widest_skipped_read = 16;

// If the allocation qualifies, its reads are no longer checked for races. It may get a window too.
void try_skipping_reads(Allocation& allocation);
void stop_skipping_reads(Allocation& allocation);

[[gnu::always_inline]] inline void count_read(Allocation& allocation) {
  if (std::exchange(allocation.last_read_in, current.start) != current.start) allocation.reads = 0;
  if (++allocation.reads == reads_always_checked) try_skipping_reads(allocation);
}

[[gnu::always_inline]] inline void note_write(Allocation& allocation) {
  if (std::exchange(allocation.last_written_in, current.start) != current.start) stop_skipping_reads(allocation);
}

}  // namespace granum::detail::checked

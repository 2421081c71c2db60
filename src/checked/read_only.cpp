// Decides which Views may be read without checks.
#include "checked/read_only.hpp"

#include <algorithm>
#include <cstring>

#include "checked/advice/advice.hpp"
#include "checked/byte_flags.hpp"
#include "checked/quiet.hpp"

namespace granum::detail::checked {

[[gnu::tls_model("initial-exec")]] __thread Window read_only_windows[4];

void try_skipping_reads(Allocation& allocation) {
  const bool by_kernel = context.own.bytes != 0;
  const bool is_device_view = allocation.role == Role::view && allocation.place.kind == MemoryKind::device;
  const bool may_race =
      !current.is_alone || allocation.transfers != 0 || allocation.last_written_in >= current.ordered_below;
  if (!by_kernel || !is_device_view || may_race) return;
  allocation.read_only_in = current.start;
  if (is_advising) return;

  // A window skips the other checks too, so every byte must be written and up to date.
  if (allocation.bytes < widest_skipped_read) return;
  if (allocation.has_flags && std::memchr(arena.flags(allocation.data), 0, allocation.bytes) != nullptr) return;
  allocation.has_flags = allocation.original != nullptr;
  if (allocation.has_flags && has_flag(allocation.data, allocation.bytes, stale_flag)) return;

  const Quiet quiet;
  Window* const unused = std::ranges::find(read_only_windows, 0U, &Window::bytes);
  // The window stops short of the end, so that no skipped read is out of bounds.
  if (unused != std::end(read_only_windows)) *unused = {allocation.data, allocation.bytes - widest_skipped_read + 1};
}

void stop_skipping_reads(Allocation& allocation) {
  allocation.read_only_in = 0;
  for (Window& window : read_only_windows)
    if (window.start == allocation.data) window = {};
}

}  // namespace granum::detail::checked

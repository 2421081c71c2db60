// Keeps an allocation's role, label and shadow cells.
#include "checked/allocation.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include <granum/base/failure.hpp>
#include <granum/utility/divisor.hpp>

#include "checked/advice/advice.hpp"
#include "checked/arena.hpp"
#include "checked/byte_flags.hpp"
#include "checked/checked.hpp"
#include "checked/loans.hpp"
#include "checked/mirrors.hpp"
#include "checked/quiet.hpp"
#include "checked/streams.hpp"
#include "checked/transfers.hpp"
#include "core/system.hpp"

namespace granum::detail::checked {
namespace {

// A cell shadows a double at first, and is split when a narrower access comes.
constexpr int widest_cell_shift = 3;
// Packed cells are smaller but slower. They are used only for many cells that each shadow fewer than 4 bytes.
constexpr int narrowest_plain_cell_shift = 2;
constexpr std::size_t most_plain_narrow_cells = 4096;

// Null if there is no room.
ShadowCell* allocate_cells(std::size_t count) {
  auto* const cells = static_cast<ShadowCell*>(std::calloc(count, sizeof(ShadowCell)));
  if (const std::size_t bytes = count * sizeof(ShadowCell); cells != nullptr && bytes >= smallest_huge_block)
    os::prefer_huge_pages(cells, bytes);
  return cells;
}

}  // namespace

void Allocation::set_role(Role next) {
  role = next;
  const bool watched = role == Role::view || role == Role::scratch;
  reaching_devices = !watched || place.kind == MemoryKind::host ? 0
                     : place.kind == MemoryKind::device         ? 1U << place.device
                                                                : (1U << device_count) - 1;
}

void Allocation::reuse(Role next, std::string_view name, char* start, std::size_t size) {
  if (size != bytes) free_cells();
  data = start;
  bytes = size;
  label = name;
  set_role(next);
  mark_unwritten(*this, data, bytes);
}

void Allocation::fit_cells(std::size_t offset, std::size_t size) {
  // The last cell may be short, so an access that ends with the allocation needs only its start aligned.
  const std::size_t edges = offset | (offset + size == bytes ? 0 : size);
  const int shift = std::min<int>(std::countr_zero(edges), has_cells() ? cell_shift : widest_cell_shift);
  if (has_cells() && shift == cell_shift) return;

  const std::size_t count = divide_up(bytes, std::size_t{1} << shift);
  const bool packs = shift < narrowest_plain_cell_shift && count > most_plain_narrow_cells;
  ShadowCell* const plain = packs ? nullptr : allocate_cells(count);
  PackedArray<ShadowCell> packed;
  // Packed cells also serve where plain ones find no room, as for a program's pool of several gigabytes.
  if (plain == nullptr && !packed.allocate(count))
    fail("Checked has no memory left to watch \"%s\", of %zu bytes; run a smaller problem", label.c_str(), bytes);

  // Each new cell inherits from the one that was split. Empty cells stay untouched, and so take no memory.
  for (std::size_t i = 0; has_cells() && i < count; ++i) {
    const std::size_t old = i >> (cell_shift - shift);
    if (cells == nullptr && packed_cells.is_untouched(old)) continue;
    if (const ShadowCell whole = cell(old); (whole.write | whole.read[0]) != 0)
      (plain != nullptr ? plain[i] : packed[i]) = whole;
  }
  free_cells();
  cells = plain;
  packed_cells = packed;
  cell_shift = shift;
  cell_mask = (std::size_t{1} << shift) - 1;
}

void Allocation::free_cells() {
  std::free(std::exchange(cells, nullptr));
  if (packed_cells.is_allocated()) packed_cells.free();
  cell_mask = ~std::size_t{0};
}

void watch(void* data, std::size_t bytes, std::string_view label) {
  Allocation& allocation = *arena.find(data);
  allocation.reuse(Role::view, label, static_cast<char*>(data), bytes);
  if (is_advising) advice::note_allocation(allocation);
}

void describe(const ViewDescriptor& view) { arena.find(view.data)->shape = view; }

void unwatch(const void* data) noexcept {
  Allocation& allocation = *arena.find(data);
  if (is_advising) advice::note_free(allocation);
  const Quiet quiet;
  if (allocation.original == nullptr && allocation.transfers == 0 && allocation.place.kind == MemoryKind::host) return;
  const DrainedStreams drained;
  report_unreturned_tokens(allocation);
  end_transfers([&](const Transfer& transfer) { return transfer.allocation == &allocation; });
  if (allocation.original != nullptr) unpair(allocation);
}

const char* label_at(const void* address) noexcept {
  const Allocation* const allocation = arena.find(address);
  return allocation != nullptr ? allocation->label.c_str() : "";
}

}  // namespace granum::detail::checked

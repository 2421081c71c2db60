// Plans a scan: one block of whole warps for each tile, and the status words through which tiles pass on their totals.
#include <algorithm>
#include <bit>
#include <cinttypes>
#include <climits>

#include <granum/base/failure.hpp>

#include "planning/launch.hpp"

namespace granum::detail::gpu {
namespace {

using std::uint32_t;
using std::uint64_t;

// The usual block size. Larger blocks would mean fewer look-backs, but not every kernel could launch them.
constexpr uint32_t scan_threads = always_launchable_threads;
// A short scan takes fewer items for each thread, and so more look-backs, until each multiprocessor has this many
// tiles.
constexpr uint64_t min_tiles_per_multiprocessor = 2;

uint32_t scan_items_per_thread(const LaunchTarget& target, uint64_t count, const ValueSize& value) {
  const uint64_t min_tiles = min_tiles_per_multiprocessor * target.device.multiprocessors;
  uint32_t items = target.one_item_per_thread ? 1 : scan_items(value.bytes);
  while (items > 1 && count / scan_threads / items < min_tiles) items /= 2;
  return items;
}

// Returns a whole number of warps, whose threads can each have `thread_bytes` of shared memory.
uint32_t scan_block_size(const LaunchTarget& target, uint64_t count, const ValueSize& value, std::size_t thread_bytes) {
  const uint32_t warp = target.device.warp_width;
  const std::size_t room = max_dynamic_shared(target.device, target.kernel);
  const std::size_t max_threads = room / thread_bytes / warp * warp;
  if (max_threads == 0)
    raise(
        "kernel \"%s\": a scanned value of %zu bytes is more than the %zu that fit a GPU block; scan its parts "
        "separately",
        std::string(target.label).c_str(), value.bytes, room / warp / 2);
  // A single block needs no look-back.
  const bool fits_one_block = count <= static_cast<uint64_t>(target.kernel.max_threads);
  const uint32_t threads = fits_one_block ? round_up<uint32_t>(std::max<uint64_t>(count, 1), warp) : scan_threads;
  return std::min<std::size_t>(threads, max_threads);
}

// Each tile publishes its total, and each group of a warp's width of tiles publishes a total and a prefix. A status
// word has 64 bits, of which 32 are part of a value.
std::size_t scan_status_bytes(const DeviceLimits& device, std::size_t tiles, const ValueSize& value) {
  const std::size_t values = tiles + 2 * divide_up<std::size_t>(tiles, device.warp_width);
  return values * divide_up(value.bytes, sizeof(uint32_t)) * sizeof(uint64_t);
}

}  // namespace

ScanLaunch plan_box_scan(const LaunchTarget& target, const Box& box, const ValueSize& value) {
  const uint64_t count = count_cells(box, target.label);
  const uint32_t items = scan_items_per_thread(target, count, value);
  // A thread keeps its items and their prefix in shared memory.
  const std::size_t thread_bytes = (items + 1) * value.bytes;
  const uint32_t threads = scan_block_size(target, count, value, thread_bytes);
  const uint64_t tiles = std::max<uint64_t>(divide_up(count, uint64_t{threads} * items), 1);
  if (tiles > INT_MAX)
    raise("kernel \"%s\": its %" PRIu64 " iterations are more than one scan can cover; split the range",
          std::string(target.label).c_str(), count);

  ScanLaunch launch;
  launch.shape = {static_cast<uint32_t>(tiles), threads, 1, threads * thread_bytes};
  launch.plan.begin = box.begin[0];
  launch.plan.extent = count;
  launch.plan.log_items = std::countr_zero(items);
  if (tiles > 1) launch.status_bytes = scan_status_bytes(target.device, tiles, value);
  return launch;
}

}  // namespace granum::detail::gpu

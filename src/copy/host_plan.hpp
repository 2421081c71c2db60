// Chooses how the host copies or fills, and the shape of its tiles. src/host/copy.cpp does the work.
#pragma once

#include <algorithm>

#include "copy/plan.hpp"

namespace granum::detail {

// Below this size, waking the workers costs more than they save.
inline constexpr std::size_t smallest_parallel_copy_bytes = std::size_t{128} << 10;
// What a helper copies at a time. Smaller pieces are shared more evenly, but start the prefetcher more often.
inline constexpr std::size_t helped_piece_bytes = std::size_t{128} << 10;
// Streaming stores bypass the caches. That would be a loss for a smaller result, which may well be read from them.
inline constexpr std::size_t smallest_streamed_bytes = std::size_t{32} << 20;
// A shorter row costs more to start than to copy.
inline constexpr std::size_t shortest_copied_row = 8;

// All that the host's choices depend on, besides the plan.
struct HostCopyRequest {
  bool of_words;         // The elements are words. Otherwise each needs an ElementAction.
  bool may_use_workers;  // Otherwise the calling thread works alone.
  bool bypasses_caches;  // Otherwise only a large result does.
};

enum class HostCopyMethod {
  one_row,          // The calling thread runs one loop, which for contiguous memory is a memcpy or memset.
  serial_tiles,     // The calling thread copies tile by tile, and each tile row by row.
  parallel_tiles,   // The workers share the tiles.
  parallel_stream,  // The workers share one long row, and write it with streaming stores.
};

// The plan is simplified.
inline HostCopyMethod choose_host_method(const CopyPlan& plan, const HostCopyRequest& request) {
  const std::size_t bytes = destination_bytes(plan);
  if (!request.may_use_workers || bytes < smallest_parallel_copy_bytes)
    return plan.rank == 1 ? HostCopyMethod::one_row : HostCopyMethod::serial_tiles;
  const bool streams = request.of_words && is_destination_contiguous(plan) &&
                       (request.bypasses_caches || bytes >= smallest_streamed_bytes);
  return streams ? HostCopyMethod::parallel_stream : HostCopyMethod::parallel_tiles;
}

// A plan cut into two-dimensional tiles.
struct HostTiling {
  struct Tile {
    char* to;
    const char* from;
    std::size_t length[CopyPlan::max_rank];
  };

  explicit HostTiling(const CopyPlan& whole) : plan(whole) {}

  // Returns one of the `count` tiles. Those at the far edges may be smaller than the rest.
  Tile tile(std::size_t index) const {
    Tile result{plan.to.data, plan.from.data, {}};
    for (int axis = 0; axis < plan.rank; ++axis) {
      const std::size_t first = index % tiles_along[axis] * side[axis];
      index /= tiles_along[axis];
      result.length[axis] = std::min(side[axis], plan.extent[axis] - first);
      result.to += first * plan.to.stride[axis];
      result.from += first * plan.from.stride[axis];
    }
    return result;
  }

  CopyPlan plan;                              // It has at least two axes.
  int x = 0;                                  // The destination's fastest long axis.
  int y = 1;                                  // The source's fastest axis if the tiles transpose, and otherwise axis 1.
  std::size_t side[CopyPlan::max_rank] = {};  // The side is 1 along every axis but x and y.
  std::size_t tiles_along[CopyPlan::max_rank] = {};
  std::size_t count = 1;
  // If this is not zero, each tile is first copied to a buffer whose rows run along y and are this many bytes apart.
  std::size_t buffer_pitch = 0;
  bool streams = false;  // Streaming stores write the destination from that buffer.
};

// The plan is simplified.
HostTiling plan_host_tiles(const CopyPlan& plan, std::size_t workers, bool of_words);

}  // namespace granum::detail

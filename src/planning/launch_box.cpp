// Plans a loop or a reduction over a box: the shape of a tile, and how many cells each thread takes.
#include <algorithm>
#include <bit>
#include <cinttypes>
#include <climits>

#include <granum/base/failure.hpp>

#include "planning/launch.hpp"
#include "planning/launch_reduction.hpp"

namespace granum::detail::gpu {
namespace {

using std::uint32_t;
using std::uint64_t;

// The block size of a light kernel, which is one with at most `light_registers`. Smaller blocks are limited by the rate
// at which blocks start, and larger ones leave threads idle while their last warps finish.
constexpr uint32_t light_threads = 256;
constexpr int light_registers = 48;
// The block size of other kernels. With warps of 32, that is one warp for each quarter of the register file, so whole
// blocks use all of it at any register count.
constexpr uint32_t heavy_threads = 128;
// The width of a tile in a wide box. It covers whole cache lines, and leaves threads for several adjacent rows, which
// often read the same data.
constexpr uint64_t tile_width = 64;
// The cells for each thread of a loop with at most `small_registers`, which hide the cost of starting a block. A kernel
// with more registers has enough work in one cell, and more cells would only make its last blocks finish later.
constexpr uint32_t loop_steps = 4;
constexpr int small_registers = 32;
// From this many waves on, it matters little that the last one is not full.
constexpr uint64_t many_waves = 4;
// The most cells that a thread of a reduction takes from one tile. More would save computing where the next tile is,
// but share the work less evenly.
constexpr uint32_t reduce_steps = 16;

// What a loop or a reduction would like of its tiles.
struct TileRequest {
  uint32_t threads;      // the block size to aim for
  uint32_t max_threads;  // the largest that the program's own tile may have
  uint32_t steps;        // the cells for each thread in a long tile
  uint64_t tail_cells;   // about this many cells at the end of the box go in tiles of one step
  uint64_t width = tile_width;
};

// The shapes of a loop besides its usual one. Each more costs a hot kernel a few slower launches.
struct LoopShape {
  uint32_t threads;
  uint32_t steps;
  uint64_t width;
};
// A range has no tile width, and takes only the first few.
constexpr LoopShape other_shapes[] = {{128, 1, 64}, {256, 1, 64},  {256, 4, 64},
                                      {256, 1, 32}, {256, 2, 128}, {512, 2, 32}};
constexpr int other_shapes_of_range = 3;

uint32_t usual_block_size(const KernelLimits& kernel) {
  return kernel.registers <= light_registers ? light_threads : heavy_threads;
}

// Uses the program's tile, if it gives a size for every axis and makes a block of at least one warp that can launch.
bool take_given_tile(const Box& box, uint32_t max_threads, int warp_width, uint64_t* threads) {
  uint64_t product = 1;
  for (int axis = 0; axis < box.rank; ++axis) {
    if (box.tile[axis] <= 0) return false;
    threads[axis] = std::min<uint64_t>(box.tile[axis], box.extent(axis));
    product *= threads[axis];
  }
  return product >= static_cast<uint64_t>(warp_width) && product <= max_threads;
}

// Shares at most `budget` threads among the axes.
void choose_tile(const Box& box, uint64_t budget, uint32_t steps, uint64_t wanted_width, uint64_t* threads) {
  const int last = box.rank - 1;
  // A row a little wider than a tile would leave most of its second tile idle, so such a row is not cut.
  const uint64_t width = std::min(budget, box.extent(0) <= 2 * wanted_width ? box.extent(0) : wanted_width);
  uint64_t rows = 1;
  for (int axis = 1; axis <= last; ++axis) {
    const uint64_t extent = axis == last ? divide_up<uint64_t>(box.extent(axis), steps) : box.extent(axis);
    // The axis gets as few tiles as the budget allows, all about equally full.
    threads[axis] = divide_up(extent, divide_up(extent, budget / width / rows));
    rows *= threads[axis];
  }
  // The first axis takes what the others could not use.
  threads[0] = std::min(box.extent(0), box.rank == 1 ? budget : budget / rows / width * width);
}

Axis make_axis(const Box& box, int axis, uint64_t threads, uint64_t tiles) {
  return {box.begin[axis], box.extent(axis), Divisor(threads), Divisor(std::min<uint64_t>(tiles, INT_MAX))};
}

// Returns a launch with one block for each tile. A layer is the part of the box that is one block thick along the last
// axis. A long tile spans `steps` layers, and a short one spans one.
BoxLaunch cut_into_tiles(const LaunchTarget& target, const Box& box, const TileRequest& request, Axis* axes) {
  const uint32_t wanted_steps = target.one_item_per_thread ? 1 : request.steps;
  uint64_t threads[Box::max_rank] = {};
  if (!take_given_tile(box, request.max_threads, target.device.warp_width, threads))
    choose_tile(box, std::min(request.threads, request.max_threads), wanted_steps, request.width, threads);

  const int last = box.rank - 1;
  uint32_t block_size = threads[last];
  uint64_t tiles_per_layer = 1;
  for (int axis = 0; axis < last; ++axis) {
    const uint64_t tiles = divide_up(box.extent(axis), threads[axis]);
    axes[axis] = make_axis(box, axis, threads[axis], tiles);
    block_size *= threads[axis];
    tiles_per_layer *= tiles;
  }

  // Threads take more steps than were asked for if there would otherwise be more tiles than a grid can have.
  const uint64_t layers = divide_up(box.extent(last), threads[last]);
  const uint64_t max_layers = INT_MAX / tiles_per_layer;
  const uint64_t steps = std::max<uint64_t>(wanted_steps, divide_up(layers, std::max<uint64_t>(max_layers, 1)));
  if (max_layers == 0 || (steps + 1) * threads[last] > INT_MAX)
    raise("kernel \"%s\": its %" PRIu64 " iterations are more than one launch can cover; split the range",
          std::string(target.label).c_str(), count_cells(box, target.label));

  const uint64_t tail_layers =
      layers <= max_layers ? std::min(layers, request.tail_cells / tiles_per_layer / block_size) : 0;
  const uint64_t long_tiles = divide_up(layers - tail_layers, steps);
  const uint64_t short_tiles = layers - std::min(layers, long_tiles * steps);
  axes[last] = make_axis(box, last, threads[last], long_tiles + short_tiles);

  const auto tiles = static_cast<uint32_t>(tiles_per_layer * (long_tiles + short_tiles));
  const auto surplus = static_cast<uint32_t>((steps - 1) * threads[last]);
  return {{tiles, block_size}, {tiles, static_cast<uint32_t>(long_tiles), surplus}, {}, {}};
}

// Slots go in shared memory if those of one warp fit.
AccumulatorPlace place_accumulators(const DeviceLimits& device, const ValueSize& value) {
  if (value.in_registers) return AccumulatorPlace::registers;
  return slot_bytes(value) * device.warp_width <= shared_slot_budget ? AccumulatorPlace::shared_memory
                                                                     : AccumulatorPlace::global_memory;
}

// The largest block whose slots stay within their budget.
uint32_t max_reduction_threads(const LaunchTarget& target, const ValueSize& value, AccumulatorPlace place) {
  if (place == AccumulatorPlace::registers) return target.kernel.max_threads;
  const std::size_t budget = place == AccumulatorPlace::shared_memory
                                 ? std::min(shared_slot_budget, target.device.shared_per_block)
                                 : global_slot_budget;
  return std::bit_floor(std::clamp<std::size_t>(budget / slot_bytes(value), 1, target.kernel.max_threads));
}

// A reduction launches at most one wave, whose blocks go from tile to tile. Even an empty box gets one block, which
// delivers the identity.
BoxLaunch plan_reduction_within(const LaunchTarget& target, const Box& box, const ValueSize& value,
                                AccumulatorPlace place, uint32_t max_threads, Axis* axes) {
  const uint64_t cells = count_cells(box, target.label);
  const std::size_t shared_per_thread = place == AccumulatorPlace::shared_memory ? slot_bytes(value) : 0;
  const auto wave_blocks = [&](uint32_t threads) {
    return resident_blocks(target.device, target.kernel, threads, threads * shared_per_thread);
  };

  // A single block need not combine its result with others, which is most of the time of a small reduction.
  const uint32_t threads = cells <= max_threads ? max_threads : std::min(usual_block_size(target.kernel), max_threads);
  const auto cut = [&] {
    // A thread's cells are divided equally among its tiles, so that its last tile is as full as the others.
    const uint64_t cells_per_thread = divide_up(cells, uint64_t{wave_blocks(threads)} * threads);
    const uint32_t steps = divide_up(cells_per_thread, divide_up<uint64_t>(cells_per_thread, reduce_steps));
    return cut_into_tiles(target, box, {threads, max_threads, steps, 0}, axes);
  };
  BoxLaunch launch = cells > 0 ? cut() : BoxLaunch();
  launch.shape.blocks = std::clamp(launch.counts.tiles, 1U, wave_blocks(launch.shape.threads_x));
  launch.reduction = plan_reduction_memory(value, place, launch.shape);
  return launch;
}

}  // namespace

BoxLaunch plan_box_for(const LaunchTarget& target, const Box& box, Axis* axes) {
  const uint64_t cells = count_cells(box, target.label);
  if (cells == 0) return {};
  const KernelLimits& kernel = target.kernel;
  const uint64_t wave = target.device.resident_threads();
  // A thread takes several cells only where that still leaves many waves.
  const uint32_t max_steps = kernel.registers <= small_registers ? loop_steps : 1;
  const uint32_t steps = std::clamp<uint64_t>(cells / wave / many_waves, 1, max_steps);
  // Small blocks spread a small box over more multiprocessors.
  const uint32_t threads = cells < wave ? heavy_threads : usual_block_size(kernel);
  ShapeChoice choice = {.number = target.shape_number.value_or(0), .items = cells};
  if (target.shape_number && cells >= wave)
    choice.shapes += box.rank == 1 ? other_shapes_of_range : std::ssize(other_shapes);
  const LoopShape shape = choice.number > 0 && choice.number < choice.shapes ? other_shapes[choice.number - 1]
                                                                             : LoopShape{threads, steps, tile_width};
  // A kernel with few registers may still be slow. Short tiles keep the device full while the last long ones finish.
  const uint64_t tail_cells = (shape.steps - 1) * wave;
  BoxLaunch launch = cut_into_tiles(
      target, box, {shape.threads, static_cast<uint32_t>(kernel.max_threads), shape.steps, tail_cells, shape.width},
      axes);
  launch.choice = choice;
  return launch;
}

BoxLaunch plan_box_reduce(const LaunchTarget& target, const Box& box, const ValueSize& value, Axis* axes) {
  const AccumulatorPlace place = place_accumulators(target.device, value);
  // The first try fails only if the kernel's static shared memory leaves too little for the slots.
  for (uint32_t max_threads = max_reduction_threads(target, value, place);; max_threads /= 2) {
    const BoxLaunch launch = plan_reduction_within(target, box, value, place, max_threads, axes);
    if (launch.shape.shared_bytes <= max_dynamic_shared(target.device, target.kernel) || max_threads == 1)
      return launch;
  }
}

}  // namespace granum::detail::gpu

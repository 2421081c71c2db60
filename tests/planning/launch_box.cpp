// The plans of loops and reductions over boxes.
#include <algorithm>

#include "launch_cases.hpp"

namespace launch_test {
namespace {

using granum::detail::Box;
using granum::detail::count_cells;

// It has at most 2^bits cells, and sometimes a tile of the program's own.
Box random_box(Case& c, int bits) {
  Box box;
  box.rank = c.one_of({1, 1, 2, 2, 3, 3, 4, 5, 6});
  const bool tiled = c.one_in(4);
  const int first = c.up_to_bits(8);
  std::int64_t room = std::int64_t{1} << bits;
  for (int n = 0; n < box.rank; ++n) {
    const int axis = (first + n) % box.rank;
    const bool takes_the_rest = n == box.rank - 1 && c.one_in(3);
    const std::int64_t extent = takes_the_rest ? room - c.up_to_bits(4) % room : 1 + c.up_to_bits(bits) % room;
    room /= extent;
    box.begin[axis] = c.up_to_bits(10) - 100;
    box.end[axis] = box.begin[axis] + extent;
    if (tiled) box.tile[axis] = c.up_to_bits(6);
  }
  return box;
}

int any_shape(Case& c) { return c.one_of({0, 0, 0, 1, 2, 3, 4, 5, 6}); }

// Where tile number `tile` starts along the last axis.
std::uint64_t tile_start(const gpu::Axis& last, const gpu::TileCounts& counts, std::uint64_t tile) {
  return tile * last.threads.value() + std::min<std::uint64_t>(tile, counts.long_tiles) * counts.surplus;
}

// Counts the cells that one thread takes from one tile, as a kernel finds them.
void visit_cells(int rank, const gpu::Axis* axes, const gpu::TileCounts& counts, std::uint32_t tile,
                 std::uint32_t thread, std::vector<int>& visits) {
  std::uint64_t offset = 0;
  std::uint64_t stride = 1;
  for (int axis = 0; axis < rank - 1; ++axis) {
    const gpu::Axis& each = axes[axis];
    const std::uint64_t index =
        std::uint64_t{each.tiles.split(tile)} * each.threads.value() + each.threads.split(thread);
    if (index >= each.extent) return;
    offset += index * stride;
    stride *= each.extent;
  }
  const gpu::Axis& last = axes[rank - 1];
  const std::uint64_t end = std::min(tile_start(last, counts, tile + 1), last.extent);
  for (std::uint64_t index = tile_start(last, counts, tile) + thread; index < end; index += last.threads.value())
    ++visits.at(offset + index * stride);
}

void expect_each_cell_once(const Box& box, const gpu::Axis* axes, const gpu::BoxLaunch& launch) {
  std::vector<int> visits(count_cells(box, "box"));
  for (std::uint32_t tile = 0; tile < launch.counts.tiles; ++tile)
    for (std::uint32_t thread = 0; thread < launch.shape.threads_x; ++thread)
      visit_cells(box.rank, axes, launch.counts, tile, thread, visits);
  EXPECT_EQ(visits, std::vector<int>(visits.size(), 1));
}

// Checks by arithmetic that the tiles reach the end of each axis, and that none is empty.
void expect_tiles_span(const Box& box, const gpu::Axis* axes, const gpu::BoxLaunch& launch) {
  std::uint64_t tiles = 1;
  std::uint64_t threads = 1;
  for (int axis = 0; axis < box.rank; ++axis) {
    const gpu::Axis& each = axes[axis];
    const gpu::TileCounts counts = axis == box.rank - 1 ? launch.counts : gpu::TileCounts();
    EXPECT_EQ(each.begin, box.begin[axis]);
    EXPECT_EQ(each.extent, box.extent(axis));
    EXPECT_GE(tile_start(each, counts, each.tiles.value()), each.extent);
    EXPECT_LT(tile_start(each, counts, each.tiles.value() - 1), each.extent);
    EXPECT_EQ(counts.surplus % each.threads.value(), 0U);
    tiles *= each.tiles.value();
    threads *= each.threads.value();
  }
  EXPECT_EQ(launch.counts.tiles, tiles);
  EXPECT_EQ(launch.shape.threads_x, threads);
  EXPECT_EQ(launch.shape.threads_y, 1U);
}

TEST(BoxPlan, ALoopVisitsEachCellOnce) {
  for_each_case(20, [](Case& c) {
    c.sometimes_bound_threads();
    const Box box = random_box(c, 14);
    gpu::Axis axes[Box::max_rank];
    expect_each_cell_once(box, axes, gpu::plan_box_for(c.target(any_shape(c)), box, axes));
  });
}

TEST(BoxPlan, AReductionVisitsEachCellOnce) {
  for_each_case(20, [](Case& c) {
    c.sometimes_bound_threads();
    const Box box = random_box(c, 14);
    gpu::Axis axes[Box::max_rank];
    expect_each_cell_once(box, axes, gpu::plan_box_reduce(c.target(), box, c.value(14), axes));
  });
}

TEST(BoxPlan, ALoopOfAnySizeHasOneBlockForEachTile) {
  for_each_case(500, [](Case& c) {
    c.sometimes_bound_threads();
    const Box box = random_box(c, 34);
    gpu::Axis axes[Box::max_rank];
    const gpu::BoxLaunch launch = gpu::plan_box_for(c.target(any_shape(c)), box, axes);
    expect_launchable(c, launch.shape);
    expect_tiles_span(box, axes, launch);
    EXPECT_EQ(launch.shape.blocks, launch.counts.tiles);
    EXPECT_TRUE(!c.one_item_per_thread || launch.counts.surplus == 0);
  });
}

TEST(BoxPlan, AReductionOfAnySizeIsOneWaveWithRoomForItsValues) {
  for_each_case(1000, [](Case& c) {
    c.sometimes_bound_threads();
    const Box box = random_box(c, 30);
    const gpu::ValueSize value = c.value(c.one_of({11, 11, 24}));
    gpu::Axis axes[Box::max_rank];
    const gpu::BoxLaunch launch = gpu::plan_box_reduce(c.target(), box, value, axes);
    const gpu::LaunchShape& shape = launch.shape;
    expect_launchable(c, shape);
    expect_tiles_span(box, axes, launch);
    expect_room_to_reduce(shape, launch.reduction, value);
    EXPECT_LE(shape.blocks, launch.counts.tiles);
    EXPECT_LE(shape.blocks, gpu::resident_blocks(c.device, c.kernel, shape.threads(), shape.shared_bytes));
  });
}

TEST(BoxPlan, SlotsLeaveRoomForTheKernelsOwnSharedMemory) {
  for_each_case(1, [](Case& c) {
    c.kernel = c.kernel_with(32, 1024);
    Box box;
    box.end[0] = 100000;
    gpu::Axis axis;
    for (std::size_t bytes = 4; bytes <= 2100; bytes += 4)
      expect_launchable(c, gpu::plan_box_reduce(c.target(), box, {bytes, 4, false, false}, &axis).shape);
  });
}

TEST(BoxPlan, AnEmptyLoopHasNoBlockAndAnEmptyReductionHasOne) {
  for_each_case(10, [](Case& c) {
    Box box = random_box(c, 20);
    box.end[box.rank / 2] = box.begin[box.rank / 2];
    gpu::Axis axes[Box::max_rank];
    EXPECT_EQ(gpu::plan_box_for(c.target(), box, axes).shape.blocks, 0U);
    const gpu::BoxLaunch launch = gpu::plan_box_reduce(c.target(), box, c.value(12), axes);
    expect_launchable(c, launch.shape);
    EXPECT_EQ(launch.shape.blocks, 1U);
    EXPECT_EQ(launch.counts.tiles, 0U);
  });
}

TEST(BoxPlan, TheProgramsTileIsUsedFromOneWarpOn) {
  for_each_case(5, [](Case& c) {
    Box box;
    box.rank = 2;
    box.end[0] = box.end[1] = 1000;
    box.tile[0] = 2;
    gpu::Axis axes[2];
    for (const int threads : {16, 32, 64, 256, 2048}) {
      box.tile[1] = threads / 2;
      gpu::plan_box_for(c.target(), box, axes);
      EXPECT_EQ(axes[0].threads.value() == 2, threads >= c.device.warp_width && threads <= c.kernel.max_threads);
    }
  });
}

TEST(BoxPlan, TilesGrowToFitAGridUntilTheyCannot) {
  for_each_case(5, [](Case& c) {
    Box box;
    box.end[0] = std::int64_t{1} << 50;
    gpu::Axis axis;
    const gpu::BoxLaunch launch = gpu::plan_box_for(c.target(), box, &axis);
    expect_launchable(c, launch.shape);
    expect_tiles_span(box, &axis, launch);
    box.end[0] = std::int64_t{1} << 62;
    EXPECT_THAT(test::thrown_by([&] { gpu::plan_box_for(c.target(), box, &axis); }),
                test::mentions("\"case\"", "split the range"));
  });
}

}  // namespace
}  // namespace launch_test

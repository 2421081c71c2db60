// The functions that plan a copy, over random shapes. They only compute addresses, so no memory and no GPU is needed.
#include <bit>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "copy/gpu_plan.hpp"
#include "copy/host_plan.hpp"
#include "copy/route.hpp"
#include "copy/transfer_plan.hpp"

namespace granum::detail {
namespace {

using Shape = std::vector<std::size_t>;

constexpr std::size_t element_sizes[] = {1, 2, 3, 4, 8, 12, 16, 24, 32};
constexpr std::size_t warp_widths[] = {32, 64};
constexpr std::size_t mebibyte = std::size_t{1} << 20;

// Plans start at an offset from this address, and nothing accesses it.
alignas(widest_word) char origin[2 * widest_word];

// Returns up to five extents, short and long, whose product is at most 2^bits.
Shape random_shape(std::mt19937& random, unsigned bits) {
  Shape shape(1 + random() % 5);
  for (std::size_t& extent : shape) {
    const unsigned own_bits = random() % (bits + 1);
    extent = (std::size_t{1} << own_bits) - random() % ((std::size_t{1} << own_bits) / 2 + 1) * (random() % 2);
    bits -= own_bits;
  }
  std::ranges::shuffle(shape, random);
  return shape;
}

// Describes a View with its axes in any order, sometimes with gaps between rows and sometimes misaligned.
ViewDescriptor random_view(std::mt19937& random, const Shape& shape, std::size_t element_bytes) {
  ViewDescriptor view{origin + (random() % 4 == 0 ? random() % widest_word : 0), element_bytes};
  view.rank = static_cast<int>(shape.size());
  std::vector<int> order(view.rank);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  std::size_t stride = 1;
  for (const int r : order) {
    view.extent[r] = shape[r];
    view.stride[r] = stride;
    stride *= shape[r] + (random() % 4 == 0 ? 1 : 0);
  }
  return view;
}

// Calls check(to, from) on pairs of Views with at most 2^bits elements, and stops at the first failure.
template <class Check>
void for_random_copies(int rounds, unsigned bits, const Check& check) {
  std::mt19937 random(5);
  for (int round = 0; round < rounds; ++round) {
    const Shape shape = random_shape(random, bits);
    const std::size_t element_bytes = element_sizes[random() % std::size(element_sizes)];
    const ViewDescriptor to = random_view(random, shape, element_bytes);
    check(to, random_view(random, shape, element_bytes));
    ASSERT_FALSE(testing::Test::HasFailure())
        << "round " << round << ": " << extents_text(to.rank, to.extent) << " of " << element_bytes << " bytes";
  }
}

// The copy of a matrix from rows to columns.
CopyPlan matrix_transpose(std::size_t rows, std::size_t columns, std::size_t element_bytes) {
  return plan_over({origin, element_bytes, MemoryKind::host, nullptr, 2, {rows, columns}, {1, rows}},
                   {origin, element_bytes, MemoryKind::host, nullptr, 2, {rows, columns}, {columns, 1}});
}

CopyPlan contiguous_bytes(std::size_t bytes) { return matrix_transpose(bytes, 1, 1); }

// Calls visit(to, from) with the addresses of each pair of elements.
template <class Visit>
void for_each_element(const CopyPlan& plan, const Visit& visit) {
  for (std::size_t flat = 0, size = plan.size(); flat < size; ++flat) {
    auto to = reinterpret_cast<std::uintptr_t>(plan.to.data);
    auto from = reinterpret_cast<std::uintptr_t>(plan.from.data);
    std::size_t rest = flat;
    for (int axis = 0; axis < plan.rank; rest /= plan.extent[axis++]) {
      to += rest % plan.extent[axis] * plan.to.stride[axis];
      from += rest % plan.extent[axis] * plan.from.stride[axis];
    }
    visit(to, from);
  }
}

// The sum of these hashes stands for a set of moves, whatever their order. It changes if a move is missing,
// repeated or wrong.
std::uint64_t hash_of_move(std::uint64_t to, std::uint64_t from) {
  const std::uint64_t mixed = (to * 0x9e3779b97f4a7c15 + from) * 0xbf58476d1ce4e5b9;
  return (mixed ^ mixed >> 29) * 0x94d049bb133111eb;
}

std::uint64_t hash_of_elements(const CopyPlan& plan) {
  std::uint64_t sum = 0;
  for_each_element(plan, [&](std::uintptr_t to, std::uintptr_t from) { sum += hash_of_move(to, from); });
  return sum;
}

std::uint64_t hash_of_bytes(const CopyPlan& plan) {
  std::uint64_t sum = 0;
  for_each_element(plan, [&](std::uintptr_t to, std::uintptr_t from) {
    for (std::size_t byte = 0; byte < plan.to.element_bytes; ++byte) sum += hash_of_move(to + byte, from + byte);
  });
  return sum;
}

// The loop nest that the two Views describe, with nothing sorted or merged.
CopyPlan literal_plan(const ViewDescriptor& to, const ViewDescriptor& from) {
  CopyPlan plan{to.rank,
                {},
                {static_cast<char*>(to.data), to.element_bytes},
                {static_cast<char*>(from.data), from.element_bytes}};
  for (int r = 0; r < to.rank; ++r) {
    plan.extent[r] = to.extent[r];
    plan.to.stride[r] = to.stride[r] * to.element_bytes;
    plan.from.stride[r] = from.stride[r] * from.element_bytes;
  }
  return plan;
}

TEST(CopyPlans, SimplifyingSortsTheAxesAndKeepsTheElements) {
  for_random_copies(500, 10, [](const ViewDescriptor& to, const ViewDescriptor& from) {
    const CopyPlan plan = plan_over(to, from);
    EXPECT_EQ(hash_of_elements(plan), hash_of_elements(literal_plan(to, from)));
    EXPECT_TRUE(std::is_sorted(plan.to.stride, plan.to.stride + plan.rank));
    EXPECT_EQ(simplified(plan).rank, plan.rank);
    EXPECT_EQ(hash_of_elements(reversed(reversed(plan))), hash_of_elements(plan));
  });
}

TEST(CopyPlans, WordsAreAlignedAndKeepTheBytes) {
  for_random_copies(500, 8, [](const ViewDescriptor& to, const ViewDescriptor& from) {
    const CopyPlan words = in_words(plan_over(to, from));
    const std::size_t word = words.to.element_bytes;
    EXPECT_TRUE(std::has_single_bit(word) && word <= widest_word);
    EXPECT_EQ(hash_of_bytes(words), hash_of_bytes(literal_plan(to, from)));
    std::uintptr_t addresses = 0;
    for_each_element(words, [&](std::uintptr_t target, std::uintptr_t source) { addresses |= target | source; });
    EXPECT_EQ(addresses % word, 0U);
  });
  EXPECT_EQ(in_words(contiguous_bytes(48)).to.element_bytes, 16U);
  EXPECT_EQ(in_words(matrix_transpose(5, 7, 24)).to.element_bytes, 8U);
}

TEST(CopyPlans, PartsKeepToTheirSizeAndCoverThePlan) {
  for_random_copies(300, 10, [](const ViewDescriptor& to, const ViewDescriptor& from) {
    const CopyPlan plan = plan_over(to, from);
    const std::size_t most = plan.size() / 7 + 1;
    std::uint64_t hash = 0;
    split(plan, most, [&](const CopyPlan& part) {
      EXPECT_LE(part.size(), most);
      hash += hash_of_elements(part);
    });
    EXPECT_EQ(hash, hash_of_elements(plan));
  });
}

TEST(CopyPlans, AGpuUsesMemcpyOnlyForContiguousBytes) {
  EXPECT_EQ(choose_gpu_method(contiguous_bytes(100), false), GpuCopyMethod::memcpy);
  EXPECT_EQ(choose_gpu_method(contiguous_bytes(100), true), GpuCopyMethod::elements);
  EXPECT_EQ(choose_gpu_method(matrix_transpose(10, 10, 8), false), GpuCopyMethod::words);
  EXPECT_TRUE(is_worth_transposing(matrix_transpose(16, 32, 8)));
  EXPECT_FALSE(is_worth_transposing(matrix_transpose(16, 31, 8)));
  EXPECT_FALSE(is_worth_transposing(contiguous_bytes(4096)));
}

// Calls check(words, its TransposePlan, warp width) for the random copies that transpose.
template <class Check>
void for_random_transposes(int rounds, unsigned bits, const Check& check) {
  int transposes = 0;
  for_random_copies(rounds, bits, [&](const ViewDescriptor& to, const ViewDescriptor& from) {
    const CopyPlan words = in_words(plan_over(to, from));
    if (!is_worth_transposing(words)) return;
    ++transposes;
    for (const std::size_t warp_width : warp_widths) check(words, plan_transpose(words, warp_width), warp_width);
  });
  EXPECT_GT(transposes, rounds / 50);
}

TEST(CopyPlans, AGpuTileFitsItsBlock) {
  for_random_transposes(20000, 26, [](const CopyPlan& words, const TransposePlan& plan, std::size_t warp_width) {
    const std::size_t word = words.to.element_bytes;
    EXPECT_LE(plan.x.side * plan.y.side, transpose_threads * transpose_items(word));
    EXPECT_TRUE(plan.x.side == plan.x.extent || plan.x.side % warp_width == 0);
    EXPECT_TRUE(plan.pitch % 2 == 1 && plan.pitch >= plan.y.side);
    EXPECT_GE(plan.shared_bytes, plan.x.side * plan.pitch * word);
    EXPECT_LE(plan.shared_bytes, std::size_t{48} << 10);  // Every GPU gives a block this much.
  });
}

TEST(CopyPlans, GpuTilesCoverEveryWordOnce) {
  for_random_transposes(600, 14, [](const CopyPlan& words, const TransposePlan& plan, std::size_t) {
    std::uint64_t hash = 0;
    std::size_t block = 0;
    for_each_element(plan.corners, [&](std::uintptr_t to, std::uintptr_t from) {
      const std::size_t x_left = plan.x.extent - block % plan.corners.extent[0] * plan.x.side;
      const std::size_t y_left = plan.y.extent - block / plan.corners.extent[0] % plan.corners.extent[1] * plan.y.side;
      for (std::size_t x = 0; x < std::min(plan.x.side, x_left); ++x)
        for (std::size_t y = 0; y < std::min(plan.y.side, y_left); ++y)
          hash += hash_of_move(to + x * plan.x.to_stride + y * plan.y.to_stride,
                               from + x * plan.x.from_stride + y * plan.y.from_stride);
      ++block;
    });
    EXPECT_EQ(hash, hash_of_elements(words));
  });
}

Shape gpu_tile(std::size_t rows, std::size_t columns, std::size_t word, std::size_t warp_width) {
  const TransposePlan plan = plan_transpose(matrix_transpose(rows, columns, word), warp_width);
  return {plan.x.side, plan.y.side};
}

TEST(CopyPlans, AGpuTileIsSquareUnlessAnAxisIsShort) {
  EXPECT_EQ(gpu_tile(5000, 5000, 8, 32), Shape({64, 64}));
  EXPECT_EQ(gpu_tile(5000, 5000, 16, 32), Shape({32, 64}));
  EXPECT_EQ(gpu_tile(5000, 3, 8, 32), Shape({1344, 3}));
  EXPECT_EQ(gpu_tile(3, 5000, 8, 32), Shape({3, 1344}));
  EXPECT_EQ(gpu_tile(5000, 5, 8, 64), Shape({768, 5}));
}

TEST(CopyPlans, AGpuTileOfWideWordsIsAtLeastOneWarpWide) { EXPECT_EQ(gpu_tile(5000, 5000, 16, 64), Shape({64, 32})); }

TEST(CopyPlans, TheHostSharesOnlyLargeCopiesAndStreamsOnlyHugeOnes) {
  using enum HostCopyMethod;
  const HostCopyRequest usual{.of_words = true, .may_use_workers = true, .bypasses_caches = false};
  EXPECT_EQ(choose_host_method(contiguous_bytes(1000), usual), one_row);
  EXPECT_EQ(choose_host_method(matrix_transpose(30, 30, 8), usual), serial_tiles);
  EXPECT_EQ(choose_host_method(contiguous_bytes(mebibyte), usual), parallel_tiles);
  EXPECT_EQ(choose_host_method(contiguous_bytes(32 * mebibyte), usual), parallel_stream);
  EXPECT_EQ(choose_host_method(contiguous_bytes(mebibyte), {true, true, true}), parallel_stream);
  EXPECT_EQ(choose_host_method(contiguous_bytes(32 * mebibyte), {false, true, false}), parallel_tiles);
  EXPECT_EQ(choose_host_method(contiguous_bytes(32 * mebibyte), {true, false, false}), one_row);
}

TEST(CopyPlans, HostTilesCoverEveryElementOnce) {
  for_random_copies(100, 15, [](const ViewDescriptor& to, const ViewDescriptor& from) {
    const CopyPlan plan = plan_over(to, from);
    const std::uint64_t expected = hash_of_elements(plan);
    for (const std::size_t workers : {1, 6}) {
      const HostTiling tiling = plan_host_tiles(plan, workers, true);
      std::uint64_t hash = 0;
      for (std::size_t index = 0; index < tiling.count; ++index) {
        const HostTiling::Tile tile = tiling.tile(index);
        CopyPlan part = tiling.plan;
        part.to.data = tile.to;
        part.from.data = const_cast<char*>(tile.from);
        std::copy_n(tile.length, part.rank, part.extent);
        EXPECT_EQ(part.size(), tile.length[tiling.x] * tile.length[tiling.y]);
        hash += hash_of_elements(part);
      }
      EXPECT_EQ(hash, expected);
    }
  });
}

TEST(CopyPlans, AHostTileFitsItsBuffer) {
  for_random_copies(5000, 26, [](const ViewDescriptor& to, const ViewDescriptor& from) {
    const CopyPlan words = in_words(plan_over(to, from));
    EXPECT_EQ(plan_host_tiles(words, 4, false).buffer_pitch, 0U);
    const HostTiling tiling = plan_host_tiles(words, 4, true);
    const std::size_t row_bytes = tiling.side[tiling.y] * words.from.element_bytes;
    EXPECT_TRUE(tiling.buffer_pitch == 0 || (tiling.buffer_pitch >= row_bytes && tiling.buffer_pitch % 128 == 64));
    EXPECT_TRUE(!tiling.streams || (tiling.buffer_pitch != 0 && words.to.stride[tiling.x] == words.to.element_bytes));
  });
}

TEST(CopyPlans, EveryRouteReachesBothSides) {
  using enum MemoryKind;
  for (const MemoryKind to : {MemoryKind::host, device, managed, pinned})
    for (const MemoryKind from : {MemoryKind::host, device, managed, pinned})
      for (unsigned bits = 0; bits < 16; ++bits) {
        const bool overlaps = (bits & 4) != 0 && within_reach(to, from);
        const CopyRequest request{to, from, (bits & 1) != 0, (bits & 2) != 0, overlaps, (bits & 8) != 0};
        const CopyRoute route = choose_route(request);
        EXPECT_EQ(route.path == CopyPath::buffered, overlaps);
        if (route.path == CopyPath::upload)
          EXPECT_TRUE(route.on_gpu && from == MemoryKind::host && route.near_destination);
        else if (route.path == CopyPath::download)
          EXPECT_TRUE(route.on_gpu && to == MemoryKind::host && !route.near_destination);
        else
          EXPECT_TRUE(route.on_gpu ? gpu_reaches(to) && gpu_reaches(from) : host_reaches(to) && host_reaches(from));
      }
}

TEST(CopyPlans, TheCopyEngineTakesManagedMemoryAndCapturedCopies) {
  CopyRequest request{MemoryKind::managed, MemoryKind::host, true, true, false};
  EXPECT_EQ(choose_route(request).path, CopyPath::upload);
  request.to = MemoryKind::pinned;
  EXPECT_EQ(choose_route(request).path, CopyPath::direct);
  request.is_captured = true;
  EXPECT_EQ(choose_route(request).path, CopyPath::upload);
  request.is_memcpy = false;
  EXPECT_EQ(choose_route(request).path, CopyPath::direct);
}

TEST(CopyPlans, ATransferIsStagedIfTheHostMustOrCanHelp) {
  EXPECT_EQ(choose_staging(matrix_transpose(3, 3, 8), false, 1), Staging::required);
  EXPECT_EQ(choose_staging(contiguous_bytes(8), true, 1), Staging::required);
  EXPECT_EQ(choose_staging(contiguous_bytes(mebibyte), false, 2), Staging::if_pageable);
  EXPECT_EQ(choose_staging(contiguous_bytes(mebibyte), false, 1), Staging::none);
  EXPECT_EQ(choose_staging(contiguous_bytes(mebibyte - 1), false, 2), Staging::none);
  EXPECT_EQ(choose_staging(contiguous_bytes(4 * mebibyte), false, 1), Staging::if_helped);
}

TEST(CopyPlans, StagesTakeEightMebibytesOrAnEighthOfTheTransfer) {
  for_random_copies(2000, 28, [](const ViewDescriptor& to, const ViewDescriptor& from) {
    const CopyPlan plan = plan_over(to, from);
    const std::size_t pinned = transfer_stage_count * elements_per_stage(plan) * plan.to.element_bytes;
    EXPECT_GT(pinned, 0U);
    EXPECT_LE(pinned, std::max(8 * mebibyte, destination_bytes(plan) / 8));
  });
}

}  // namespace
}  // namespace granum::detail

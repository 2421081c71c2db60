// parallel_for over ranges and boxes: each index once, whatever the bounds, types, tiles and schedule.
#include <random>

#include "support/every_space.hpp"

namespace {

using Kokkos::IndexType;
using Kokkos::Iterate;
using Kokkos::MDRangePolicy;
using Kokkos::RangePolicy;
using Kokkos::Rank;
using Kokkos::View;
using Dynamic = Kokkos::Schedule<Kokkos::Dynamic>;

static_assert(std::is_same_v<decltype(RangePolicy(0, 5)), RangePolicy<>>);
static_assert(
    std::is_same_v<decltype(RangePolicy(Kokkos::DefaultExecutionSpace(), 0, 5, Kokkos::ChunkSize(2))), RangePolicy<>>);
static_assert(std::is_same_v<decltype(MDRangePolicy({0, 0, 0}, {4, 5, 6}, {2, 2})), MDRangePolicy<Rank<3>>>);
static_assert(
    std::is_same_v<decltype(MDRangePolicy(Kokkos::Array<int, 2>(), Kokkos::Array<int, 2>())), MDRangePolicy<Rank<2>>>);
static_assert(std::is_same_v<decltype(Kokkos::TeamPolicy(3, Kokkos::AUTO)), Kokkos::TeamPolicy<>>);
static_assert(std::is_same_v<decltype(RangePolicy(Kokkos::Serial(), 0, 5))::execution_space, Kokkos::Serial>);

struct Tag {};

// Counts visits to the cells of a box, by a loop or by a reduction.
template <class Exec, int N>
struct Visits {
  Visits(const Kokkos::Array<std::int64_t, N>& from, const Kokkos::Array<std::int64_t, N>& to)
      : lower(from), upper(to) {
    std::int64_t cells = 1;
    for (int r = 0; r < N; ++r) cells *= upper[r] - lower[r];
    counts = View<int*, Exec>("counts", cells + 1);
  }

  // The last count takes the strays.
  template <class... Index>
  KOKKOS_FUNCTION long visit(Index... index) const {
    const std::int64_t at[] = {static_cast<std::int64_t>(index)...};
    std::int64_t cell = 0;
    bool inside = true;
    for (int r = 0; r < N; ++r) {
      inside &= at[r] >= lower[r] && at[r] < upper[r];
      cell = cell * (upper[r] - lower[r]) + (at[r] - lower[r]);
    }
    Kokkos::atomic_inc(&counts(inside ? cell : counts.size() - 1));
    return cell;
  }
  template <std::integral... Index>
  KOKKOS_FUNCTION void operator()(Index... index) const {
    visit(index...);
  }

  void expect_each(int times) const {
    const auto host = test::on_host(counts);
    const auto cells = static_cast<long>(host.size() - 1);
    EXPECT_EQ(std::count(host.data(), host.data() + cells, times), cells);
    EXPECT_EQ(host(cells), 0);
  }

  Kokkos::Array<std::int64_t, N> lower;
  Kokkos::Array<std::int64_t, N> upper;
  View<int*, Exec> counts;
};

template <class Exec, int N, class Dimensions = std::make_integer_sequence<int, N>>
struct SumOfCells;
template <class Exec, int N, int... D>
struct SumOfCells<Exec, N, std::integer_sequence<int, D...>> {
  KOKKOS_FUNCTION void operator()(Tag, decltype(D)... index, long& sum) const { sum += visits.visit(index...); }
  Visits<Exec, N> visits;
};

template <class Exec, class... Traits>
void check_range(std::int64_t begin, std::int64_t end, int chunk = 0) {
  SCOPED_TRACE(std::to_string(begin) + " to " + std::to_string(end));
  const Visits<Exec, 1> visits({begin}, {end});
  Kokkos::parallel_for(RangePolicy<Exec, Traits...>(begin, end, Kokkos::ChunkSize(chunk)), visits);
  visits.expect_each(1);
}

TEST_EVERY_SPACE(Range, VisitsEachIndexOnce) {
  for (const int count : {0, 1, 2, 3, 31, 256, 257, 1025, 70001, test::on_real_gpu<Exec> ? 9000001 : 5}) {
    check_range<Exec>(7, 7 + count);
    check_range<Exec, Dynamic>(0, count);
    check_range<Exec, Dynamic>(0, count, 13);
    check_range<Exec, IndexType<int>, Kokkos::LaunchBounds<48, 1>>(-9, count - 9, 100);
  }
}

TEST_EVERY_SPACE(Range, ReachesTheEndsOfItsIndexType) {
  check_range<Exec, IndexType<std::int16_t>>(-32768, 32767);
  check_range<Exec, std::uint8_t>(0, 255);
  check_range<Exec, IndexType<int>>(INT_MAX - 1000, INT_MAX);
  check_range<Exec, IndexType<unsigned>>(UINT_MAX - 1000, UINT_MAX);
  check_range<Exec, IndexType<std::int64_t>>(INT64_MAX - 1000, INT64_MAX);
}

template <class Exec, int N, Iterate Outer = Iterate::Default, Iterate Inner = Iterate::Default>
void check_box(const Kokkos::Array<std::int64_t, N>& lower, const Kokkos::Array<std::int64_t, N>& upper,
               const Kokkos::Array<std::int64_t, N>& tile = {}) {
  const Visits<Exec, N> visits(lower, upper);
  Kokkos::parallel_for(MDRangePolicy<Exec, Rank<N, Outer, Inner>>(lower, upper, tile), visits);
  long sum = -1;
  Kokkos::parallel_reduce(MDRangePolicy<Exec, Rank<N, Outer, Inner>, Tag, Dynamic>(lower, upper, tile),
                          SumOfCells<Exec, N>{visits}, sum);
  visits.expect_each(2);
  const auto cells = static_cast<long>(visits.counts.size() - 1);
  EXPECT_EQ(sum, cells * (cells - 1) / 2);
}

template <class Exec, int N, Iterate... Order>
void check_random_boxes() {
  std::mt19937 random(N);
  for (int round = 0; round < 30; ++round) {
    Kokkos::Array<std::int64_t, N> lower = {};
    Kokkos::Array<std::int64_t, N> upper = {};
    Kokkos::Array<std::int64_t, N> tile = {};
    const auto longest = static_cast<int>(2 * std::pow(20000.0, 1.0 / N));
    for (int r = 0; r < N; ++r) {
      lower[r] = static_cast<int>(random() % 11) - 5;
      upper[r] = lower[r] + static_cast<int>(random() % longest);
      if (round % 2 == 1) tile[r] = static_cast<int>(random() % 12);
    }
    // Checked reports a tile of more than 1024 cells, which Kokkos refuses on a GPU.
    if (test::on_gpu<Exec> && !test::on_real_gpu<Exec> && N > 2)
      for (std::int64_t& side : tile) side %= 4;
    SCOPED_TRACE("rank " + std::to_string(N) + ", round " + std::to_string(round));
    check_box<Exec, N, Order...>(lower, upper, tile);
  }
}

TEST_EVERY_SPACE(MDRange, VisitsEachCellOfRandomBoxesOnce) {
  check_random_boxes<Exec, 1>();
  check_random_boxes<Exec, 2>();
  check_random_boxes<Exec, 3, Iterate::Left, Iterate::Right>();
  check_random_boxes<Exec, 4>();
  check_random_boxes<Exec, 5, Iterate::Right, Iterate::Left>();
  check_random_boxes<Exec, 6>();
}

TEST_EVERY_SPACE(MDRange, LopsidedBoxesAndManyTiles) {
  check_box<Exec, 2>({0, 0}, {2, 131072});
  check_box<Exec, 2>({0, 0}, {131072, 2});
  check_box<Exec, 4>({0, 0, 0, 0}, {1, 2, 70000, 1}, {1, 1, 1, 1});
  check_box<Exec, 4>({0, 0, 0, 0}, {32, 1, 1, test::on_real_gpu<Exec> ? 70000 : 70}, {32, 1, 1, 1});
  if (test::on_gpu<Exec>) check_box<Exec, 2>({-1, -1}, {3001, 2003});
}

// A GPU thread takes more cells as the box fills the chip more often, and fewer again near the box's end.
TEST_EVERY_SPACE(MDRange, BoxesThatFillTheSpaceManyTimes) {
  for (const std::int64_t waves : {9, 13, 17}) {
    const std::int64_t cells = waves * Exec::concurrency();
    check_range<Exec, IndexType<int>>(-5, cells);
    check_box<Exec, 2, Iterate::Left, Iterate::Left>({0, -3}, {150, cells / 150});
    check_box<Exec, 2, Iterate::Left, Iterate::Left>({-3, 0}, {cells / 11, 11});
  }
}

TEST(MDRange, SerialFollowsTheIterationOrder) {
  std::string order;
  const auto note = [&](int i, int j) { order += std::to_string(10 * i + j) + " "; };
  Kokkos::parallel_for(MDRangePolicy<Kokkos::Serial, Rank<2, Iterate::Left, Iterate::Right>>({1, 1}, {5, 4}, {2, 2}),
                       note);
  EXPECT_EQ(order, "11 12 21 22 31 32 41 42 13 23 33 43 ");
}

template <class Exec, int Count>
struct Large {
  using execution_space = Exec;
  KOKKOS_FUNCTION void operator()(int i, long& sum) const { sum += table[i]; }
  int table[Count];
};

template <class Exec, int Count>
void check_functor_of_ints() {
  const auto large = std::make_unique<Large<Exec, Count>>();
  for (int i = 0; i < Count; ++i) large->table[i] = i;
  long sum = 0;
  Kokkos::parallel_reduce(Count, *large, sum);
  EXPECT_EQ(sum, (Count - 1L) * Count / 2);
}

TEST_EVERY_SPACE(Range, AFunctorOfAnySizeRunsOnItsOwnSpace) {
  // On either side of the most that a GPU takes as an argument.
  check_functor_of_ints<Exec, 8150>();
  check_functor_of_ints<Exec, 8190>();
}

TEST_EVERY_SPACE(Range, AnIntFunctorRefusesAWiderRange) {
  const auto body = KOKKOS_LAMBDA(int){};
  EXPECT_THAT(
      test::thrown_by([&] { Kokkos::parallel_for("wide", RangePolicy<Exec, IndexType<long>>(0, 1L << 33), body); }),
      test::mentions("\"wide\"", "8589934592", "int64_t"));
  EXPECT_THAT(test::thrown_by(
                  [&] { Kokkos::parallel_for(RangePolicy<Exec, IndexType<unsigned>>(INT_MAX, 1U << 31 | 1), body); }),
              test::mentions("2147483649", "int64_t"));
}

TEST(Range, AnExceptionLeavesAHostKernel) {
  using Exec = Kokkos::DefaultHostExecutionSpace;
  const auto throwing = [](int i, int&, bool) {
    if (i == 700) throw std::runtime_error("mine");
  };
  EXPECT_EQ(test::thrown_by([&] { Kokkos::parallel_scan(RangePolicy<Exec>(0, 100000), throwing); }), "mine");
  check_range<Exec>(0, 1000);
}

struct NeverDefined {
  static const int count = 6;
};

TEST(Range, TakesBoundsAndHintsAsProgramsSpellThem) {
  namespace KE = Kokkos::Experimental;
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Batched = RangePolicy<Host, KE::StaticBatchSize<4>>;
  static_assert(std::is_void_v<Batched::work_tag>);
  int sum = 0;
  Kokkos::parallel_reduce(
      KE::prefer(Batched(0, NeverDefined::count), KE::DesiredOccupancy(50)), [](int i, int& part) { part += i; }, sum);
  EXPECT_EQ(sum, 15);
  EXPECT_EQ(Kokkos::TeamPolicy<Host>(NeverDefined::count, 1).league_size(), 6);
  const MDRangePolicy<Host, Rank<2>> mixed({{0, 1UL}}, {{NeverDefined::count, 2UL}});
  EXPECT_EQ(mixed.m_lower[1] + mixed.m_upper[0], 7);
  EXPECT_EQ(Batched().chunk_size(), 0U);
  EXPECT_EQ(Batched(0, 0).chunk_size(), 1U);
}

// Takes a number, and forgets it.
struct Forgetful {
  Forgetful() = default;
  Forgetful(long) : value(0) {}
  operator long() const { return value; }
  long value = 7;
};

namespace own {

// As YAKL has. Kokkos's are candidates too, through the functor's template argument.
template <class Space>
struct Idle {
  KOKKOS_FUNCTION void operator()(int) const {}
};
template <class Functor>
int parallel_for(std::integral auto count, const Functor&) {
  return count;
}
template <class Functor>
int parallel_reduce(const std::string&, std::integral auto count, const Functor&, int) {
  return count;
}
template <class Functor>
int parallel_scan(const std::string&, std::integral auto count, const Functor&) {
  return count;
}

TEST(Range, AProgramsOwnOverloadForAnIntIsPreferred) {
  const Idle<Kokkos::HostSpace> idle;
  EXPECT_EQ(parallel_for(1, idle) + parallel_reduce("label", 2, idle, 0) + parallel_scan("label", 4, idle), 7);
}

}  // namespace own

TEST(RangeDeathTest, BadBoundsStop) {
  EXPECT_DEATH(Kokkos::parallel_for(std::stoi("-3"), own::Idle<void>()), " -3");
  EXPECT_DEATH(RangePolicy<>(0, Forgetful()), "the bound 7 changes");
  EXPECT_DEATH(RangePolicy<>(5, 3), "begins at 5, after its end at 3");
  EXPECT_DEATH(RangePolicy<IndexType<unsigned>>(-1, 3), "the bound -1 does not fit .* uint32");
  EXPECT_DEATH(RangePolicy<IndexType<short>>(0, 40000), "the bound 40000 does not fit .* int16");
  EXPECT_DEATH(MDRangePolicy<Rank<2>>({0, 4}, {1, 2}), "dimension 1 begins at 4, after its end at 2");
  EXPECT_DEATH(Kokkos::TeamPolicy<>(-2, 1), "league size -2");
}

}  // namespace

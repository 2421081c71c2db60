// Every sort beside a stable one made of std::sort.
#include <Kokkos_Functional.hpp>
#include <Kokkos_Sort.hpp>
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <thread>

#include "support/team_shapes.hpp"
#include "support/vectors.hpp"

namespace {

namespace KE = Kokkos::Experimental;
using test::mentions;
using test::noisy_vector;
using test::thrown_by;
using test::to_vector;
using test::to_view;

struct ByTens {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a / 10 > b / 10; }
};

// Which element belongs in each place.
template <class Value = int, class T, class Compare = std::less<>>
std::vector<Value> stable_order(const std::vector<T>& keys, const Compare& compare = {}) {
  std::vector<Value> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order,
                    [&](Value i, Value j) { return i < j ? !compare(keys[j], keys[i]) : compare(keys[i], keys[j]); });
  return order;
}

template <class T, class Compare = std::less<>>
void sort_stably(std::vector<T>& keys, const Compare& compare = {}) {
  const std::vector<T> unsorted = keys;
  std::ranges::transform(stable_order(unsorted, compare), keys.begin(), [&](int i) { return unsorted[i]; });
}

std::vector<int> places(std::size_t n) { return stable_order(std::vector<int>(n)); }

template <class Exec, class Make>
void expect_sorts(const Make& make) {
  for (const int n : {0, 1, 2, 47, 1001, test::large<Exec>}) {
    auto keys = noisy_vector(n, n, make);
    const auto view = to_view<Exec>(keys);
    Kokkos::sort(view);
    sort_stably(keys);
    // Bits, so that the order of -0 and 0 counts.
    EXPECT_TRUE(n == 0 || std::memcmp(to_vector(view).data(), keys.data(), n * sizeof(keys[0])) == 0) << n;
  }
}

TEST_EVERY_SPACE(Sort, NumbersOfEveryKind) {
  expect_sorts<Exec>([](unsigned x) { return static_cast<int>(x); });
  expect_sorts<Exec>([](unsigned) { return 7; });
  expect_sorts<Exec>([](unsigned x) { return static_cast<signed char>(x); });
  expect_sorts<Exec>([](unsigned x) { return std::uint64_t{x} << x % 33; });
  expect_sorts<Exec>([](unsigned x) {
    const double size = x % 5 == 0 ? 0 : (x % 5 == 1 ? Kokkos::infinity_v<double> : std::ldexp(x, x % 2000 - 1070));
    return x / 8 % 2 == 0 ? size : -size;
  });
}

TEST_EVERY_SPACE(Sort, ByKeyAndByComparatorAreStable) {
  for (const int n : {0, 1, 9, 2049, test::large<Exec>}) {
    auto keys = noisy_vector(n, 1, [](unsigned x) { return static_cast<int>(x % 1000); });
    const auto order = to_view<Exec>(places(n));
    granum::stable_sort_by_key(Exec(), to_view<Exec>(keys), order);
    EXPECT_EQ(to_vector(order), stable_order(keys));

    // Values of an odd size take another path.
    const auto expected = stable_order(keys, ByTens());
    const auto numbers = places(n);
    const auto shorts = to_view<Exec>(std::vector<short>(numbers.begin(), numbers.end()));
    KE::sort_by_key(Exec(), to_view<Exec>(keys), shorts, ByTens());
    EXPECT_EQ(to_vector(shorts), std::vector<short>(expected.begin(), expected.end()));

    const auto view = to_view<Exec>(keys);
    granum::stable_sort(Exec(), view, ByTens());
    sort_stably(keys, ByTens());
    EXPECT_EQ(to_vector(view), keys);
  }
}

TEST_EVERY_SPACE(Sort, PartsAndStridedRowsLeaveTheRestAlone) {
  const auto all = to_view<Exec>(std::vector{9, 8, 7, 6, 5, 4, 3, 2}, "all");
  Kokkos::sort(Kokkos::View<int*, Kokkos::LayoutStride, Exec>(all.data(), Kokkos::LayoutStride(3, 3)));
  EXPECT_EQ(to_vector(all), (std::vector{3, 8, 7, 6, 5, 4, 9, 2}));
  Kokkos::sort(all, 1, 4);
  EXPECT_EQ(to_vector(all), (std::vector{3, 6, 7, 8, 5, 4, 9, 2}));
  EXPECT_THAT(thrown_by([&] { Kokkos::sort(all, 2, 9); }), mentions("[2, 9)", "\"all\""));
}

TEST_EVERY_SPACE(Sort, InsideTeamsAndThreads) {
  for (const auto& shape : test::team_shapes<Exec>(1)) {
    for (const int n : {0, 1, 13, 100}) {
      // All different, so that there is one right order.
      const auto keys = stable_order(noisy_vector(n, n, [](unsigned x) { return x; }));
      const auto by_team = to_view<Exec>(keys), by_thread = to_view<Exec>(keys), order = to_view<Exec>(places(n));
      Kokkos::parallel_for(
          shape, KOKKOS_LAMBDA(const test::Member<Exec>& team) {
            KE::sort_by_key_team(team, by_team, order);
            if (team.team_rank() == 0) KE::sort_thread(team, by_thread, Kokkos::greater<int>());
          });
      EXPECT_EQ(to_vector(by_team), places(n));
      EXPECT_EQ(to_vector(order), stable_order(keys));
      EXPECT_EQ(to_vector(by_thread), stable_order(places(n), std::greater()));
    }
  }
}

TEST_EVERY_SPACE(BinSort, SortsEvenAndClusteredKeys) {
  using Keys = Kokkos::View<double*, Exec>;
  // Nearly all of the second kind share one bin, where a quadratic sort would crawl.
  const int clustered = granum::detail::is_checked ? 3000 : 300'000;
  const std::pair<int, double> cases[] = {{0, 1.0}, {1000, 1.0}, {clustered, 1e-6}};
  for (const auto& [n, spread] : cases) {
    auto keys = noisy_vector(n, 4, [width = spread](unsigned x) { return x % 999 == 0 ? 1 : width * (x % 999) / 999; });
    const Keys view = to_view<Exec>(keys);
    Kokkos::BinSort<Keys, Kokkos::BinOp1D<Keys>> bins(view, {64, 0, 1}, true);
    decltype(bins)(bins).create_permute_vector();
    bins.create_permute_vector();
    using Size = typename decltype(bins)::size_type;
    EXPECT_EQ(to_vector(bins.get_permute_vector()), stable_order<Size>(keys));
    bins.sort(view);
    std::ranges::sort(keys);
    EXPECT_EQ(to_vector(view), keys);
  }
}

TEST_EVERY_SPACE(BinSort, GroupsPointsInABox) {
  using Points = Kokkos::View<float* [3], Exec>;
  const Points points("points", 500);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, 1500), KOKKOS_LAMBDA(int i) { points(i / 3, i % 3) = test::noise(i) % 40 / 10.0F; });
  const int counts[] = {4, 2, 1};
  const float low[] = {0, 0, 0}, high[] = {4, 4, 4};
  const Kokkos::BinOp3D<Points> op(counts, low, high);
  Kokkos::BinSort<Points, Kokkos::BinOp3D<Points>> bins(Exec(), points, op);
  const auto before = Kokkos::create_mirror(points);
  Kokkos::deep_copy(before, points);
  bins.create_permute_vector(Exec());
  bins.sort(Exec(), points);

  const auto after = test::on_host(points);
  const auto order = to_vector(bins.get_permute_vector());
  const auto offsets = to_vector(bins.get_bin_offsets());
  const auto sizes = to_vector(bins.get_bin_count());
  for (unsigned i = 0; i < 500; ++i) {
    const int bin = static_cast<int>(after(i, 0)) * 2 + static_cast<int>(after(i, 1) / 2);
    EXPECT_TRUE(offsets[bin] <= i && i < offsets[bin] + sizes[bin]) << i;
    for (int d = 0; d < 3; ++d) EXPECT_EQ(after(i, d), before(order[i], d));
  }
}

TEST_EVERY_SPACE(SortDeathTest, MismatchesStop) {
  using Keys = Kokkos::View<double*, Exec>;
  const Keys keys = to_view<Exec>(std::vector{0.5, 7.0}, "keys");
  Kokkos::BinSort<Keys, Kokkos::BinOp1D<Keys>> bins(keys, {4, 0, 1});
  EXPECT_DEATH(test::die_of([&] { bins.create_permute_vector(); }), "key 1 lies outside the 5 bins");
  const Kokkos::View<int*, Exec> values("values", 3);
  EXPECT_DEATH(KE::sort_by_key(Exec(), to_view<Exec>(std::vector{2, 1}), values), "\"values\" has 3");
}

// None of these is a strict weak order.
struct Unruly {
  template <class Key>
  KOKKOS_FUNCTION bool operator()(const Key& first, const Key& second) const {
    const double a = first[0];
    const double b = second[0];
    if (kind == 0) return a > b;  // among NaNs
    if (kind == 1) return a < b - 300;
    if (kind == 2) return true;
    return test::noise(Kokkos::atomic_fetch_inc(&calls())) % 2 == 0;
  }
  int kind;
  Kokkos::View<unsigned, Kokkos::AnonymousSpace> calls;
};

template <class Exec, int Width>
void expect_permutations(int n) {
  using Key = Kokkos::Array<double, Width>;
  const auto keys = noisy_vector(n, 8, [](std::uint32_t x) { return Key{x % 97 == 0 ? NAN : x % 5000}; });
  const Kokkos::View<unsigned, Exec> calls("calls");
  for (int kind = 0; kind < 4; ++kind) {
    std::vector<int> ids(n);
    std::iota(ids.begin(), ids.end(), 0);
    const auto sorted_keys = to_view<Exec>(keys);
    const auto sorted_ids = to_view<Exec>(ids);
    KE::sort_by_key(Exec(), sorted_keys, sorted_ids, Unruly{kind, calls});
    auto order = to_vector(sorted_ids);
    const auto seen = to_vector(sorted_keys);
    using Bits = std::array<std::uint64_t, Width>;
    for (int i = 0; i < n; ++i) ASSERT_EQ(std::bit_cast<Bits>(seen[i]), std::bit_cast<Bits>(keys.at(order[i])));
    std::ranges::sort(order);
    ASSERT_TRUE(order == ids) << "comparator " << kind;
  }
}

TEST_EVERY_SPACE(Sort, PermutesWhateverTheComparatorAnswers) {
  expect_permutations<Exec, 1>(test::large<Exec> / 2);
  expect_permutations<Exec, 20>(test::large<Exec> / 8);
}

TEST(Sort, PartsOfAHostArrayAreSortedAndBounded) {
  for (const std::uint32_t range : {1U, 3U, 50U, 1000000U}) {
    auto keys = noisy_vector(5000, range, [&](std::uint32_t x) { return x % range; });
    auto values = keys;
    granum::detail::sort_in_parts(granum::detail::SortArrays<std::uint32_t, std::uint32_t>{keys.data(), values.data()},
                                  keys.size(), 300, std::less(), [](auto part, std::size_t length) {
                                    EXPECT_LE(length, 300U);
                                    EXPECT_TRUE(std::equal(part.keys, part.keys + length, part.payload));
                                    std::sort(part.keys, part.keys + length);
                                  });
    std::ranges::sort(values);
    EXPECT_EQ(keys, values);
  }
}

struct RemembersItsThread {
  bool operator()(int a, int b) {
    EXPECT_EQ(std::exchange(last, std::this_thread::get_id()), std::this_thread::get_id());
    return a < b;
  }
  std::thread::id last = std::this_thread::get_id();
};

TEST(Sort, AComparatorThatIsNotConstRunsOnOneHostThread) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const auto keys = to_view<Host>(noisy_vector(9000, 1, [](std::uint32_t x) { return static_cast<int>(x % 999); }));
  Kokkos::sort(Host(), keys, RemembersItsThread());
  EXPECT_TRUE(std::ranges::is_sorted(to_vector(keys)));
}

// It has no default constructor and no assignment, and takes its indices by reference.
struct ByRemainder {
  explicit ByRemainder(int n) : modulus(n) {}
  template <class Keys>
  KOKKOS_FUNCTION int bin(const Keys& keys, int i) const {
    return keys(i) % modulus;
  }
  KOKKOS_FUNCTION int max_bins() const { return modulus; }
  template <class Keys>
  KOKKOS_FUNCTION bool operator()(Keys& keys, int& a, int& b) const {
    return keys(a) < keys(b);
  }
  const int modulus;
};

TEST_EVERY_SPACE(BinSort, ItsOperationNeedOnlyBeCopyConstructible) {
  const auto keys = to_view<Exec>(std::vector{5, 4, 3, 2});
  Kokkos::BinSort<std::remove_const_t<decltype(keys)>, ByRemainder> sorter(keys, ByRemainder(3), true);
  sorter.create_permute_vector();
  sorter.sort(keys);
  EXPECT_THAT(to_vector(keys), testing::ElementsAre(3, 4, 2, 5));
  EXPECT_THAT(to_vector(sorter.bin_count_const), testing::ElementsAre(1, 1, 2));
  EXPECT_TRUE(sorter.sort_order == sorter.get_permute_vector());
  EXPECT_EQ(sorter.range_end - sorter.range_begin, 4);
}

struct Careless {
  bool operator<(Careless& other) { return key < other.key; }  // NOLINT: the missing consts are the point
  int key;
};
bool is_later(const Careless& a, const Careless& b) { return a.key > b.key; }

TEST(Sort, TakesWhatStdSortTakesOnTheHost) {
  Careless keys[] = {{2}, {3}, {1}};
  const Kokkos::View<Careless*, Kokkos::HostSpace> view(keys, 3);
  Kokkos::sort(view);
  EXPECT_EQ(keys[0].key, 1);
  Kokkos::sort(view, is_later);
  EXPECT_EQ(keys[0].key, 3);
}

}  // namespace

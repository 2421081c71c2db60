// parallel_reduce: every kind of result, under every policy, against a plain loop.
#include "support/every_space.hpp"

namespace {

using Kokkos::RangePolicy;
using Kokkos::View;
using test::noise;

constexpr int sizes[] = {0, 1, 33, 1000, 1025, 300007};

// Gives `Step`, which takes a number from 0 to n, the signature of each policy.
template <class Exec, class Value, class Step>
struct AnyPolicy {
  KOKKOS_FUNCTION void operator()(int i, Value& value) const { step(i, value); }
  KOKKOS_FUNCTION void operator()(int i, int j, Value& value) const {
    if (7 * i + j < n) step(7 * i + j, value);
  }
  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Exec>::member_type& team, Value& value) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 50), [&](int j) {
      if (50 * team.league_rank() + j < n) step(50 * team.league_rank() + j, value);
    });
  }
  Step step;
  int n;
};

template <class T>
bool same(const T& a, const T& b) {
  return std::memcmp(&a, &b, sizeof(T)) == 0;  // NOLINT(bugprone-suspicious-memory-comparison): none has padding
}

template <class Exec, class Reducer, bool EveryPolicy = false, class Step>
void check_reducer(const Step& step) {
  using Value = typename Reducer::value_type;
  for (const int n : sizes) {
    Value expected = {};
    Reducer(expected).init(expected);
    for (int i = 0; i < n; ++i) step(i, expected);
    const auto check = [&](const auto& policy) {
      Value result = {};
      Kokkos::parallel_reduce(policy, AnyPolicy<Exec, Value, Step>{step, n}, Reducer(result));
      EXPECT_TRUE(same(result, expected)) << n << " items in " << __PRETTY_FUNCTION__;
    };
    check(RangePolicy<Exec>(0, n));
    if constexpr (EveryPolicy) {
      check(Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {(n + 6) / 7, 7}));
      check(Kokkos::TeamPolicy<Exec>((n + 49) / 50, std::min(Exec::concurrency(), 3), 4));
    }
  }
}

TEST_EVERY_SPACE(Reduce, ScalarReducers) {
  check_reducer<Exec, Kokkos::Sum<double>, true>(KOKKOS_LAMBDA(int i, double& v) { v += noise(i) % 100; });
  check_reducer<Exec, Kokkos::Prod<unsigned>>(KOKKOS_LAMBDA(int i, unsigned& v) { v *= noise(i) | 1; });
  check_reducer<Exec, Kokkos::Min<float>>(
      KOKKOS_LAMBDA(int i, float& v) { v = Kokkos::min(v, static_cast<float>(noise(i))); });
  check_reducer<Exec, Kokkos::Max<double>>(KOKKOS_LAMBDA(int i, double& v) { v = Kokkos::max(v, -1.0 - noise(i)); });
  check_reducer<Exec, Kokkos::BAnd<int>>(KOKKOS_LAMBDA(int i, int& v) { v &= ~(i == 30 ? 4 : 1); });
  check_reducer<Exec, Kokkos::BOr<long>>(KOKKOS_LAMBDA(int i, long& v) { v |= 1L << (i / 9000); });
  check_reducer<Exec, Kokkos::LOr<int>>(KOKKOS_LAMBDA(int i, int& v) { v = v || i == 1024; });
  using Complex = Kokkos::complex<double>;
  check_reducer<Exec, Kokkos::Sum<Complex>>(KOKKOS_LAMBDA(int i, Complex& v) { v += Complex(i, 1); });
}

TEST_EVERY_SPACE(Reduce, ValuesUnderFourBytes) {
  check_reducer<Exec, Kokkos::LAnd<bool>, true>(KOKKOS_LAMBDA(int i, bool& v) { v = v && i != 1024; });
  check_reducer<Exec, Kokkos::Sum<unsigned char>, true>(KOKKOS_LAMBDA(int i, unsigned char& v) { v += noise(i); });
  check_reducer<Exec, Kokkos::Max<short>, true>(
      KOKKOS_LAMBDA(int i, short& v) { v = Kokkos::max(v, static_cast<short>(noise(i))); });
}

TEST_EVERY_SPACE(Reduce, LocationsOfTiesAreTheLowest) {
  using One = Kokkos::ValLocScalar<int, int>;
  using Both = Kokkos::MinMaxLocScalar<int, int>;
  const auto least = KOKKOS_LAMBDA(int i, One& v) {
    if (const int x = noise(i) % 50; x < v.val) v = {x, i};
  };
  const auto greatest = KOKKOS_LAMBDA(int i, One& v) {
    if (const int x = noise(i) % 50; x > v.val) v = {x, i};
  };
  check_reducer<Exec, Kokkos::MinLoc<int, int>>(least);
  check_reducer<Exec, Kokkos::MinFirstLoc<int, int>>(least);
  check_reducer<Exec, Kokkos::MaxLoc<int, int>>(greatest);
  check_reducer<Exec, Kokkos::MaxFirstLoc<int, int>>(greatest);
  check_reducer<Exec, Kokkos::MinMaxLoc<int, int>>(KOKKOS_LAMBDA(int i, Both& v) {
    const int x = noise(i) % 50;
    if (x < v.min_val) v.min_val = x, v.min_loc = i;
    if (x > v.max_val) v.max_val = x, v.max_loc = i;
  });
  check_reducer<Exec, Kokkos::MinMaxFirstLastLoc<int, int>>(KOKKOS_LAMBDA(int i, Both& v) {
    const int x = noise(i) % 50;
    if (x < v.min_val) v.min_val = x, v.min_loc = i;
    if (x >= v.max_val) v.max_val = x, v.max_loc = i;
  });
  check_reducer<Exec, Kokkos::MinMax<int>>(KOKKOS_LAMBDA(int i, Kokkos::MinMaxScalar<int>& v) {
    v = {Kokkos::min(v.min_val, 5 - i), Kokkos::max(v.max_val, i)};
  });
  check_reducer<Exec, Kokkos::FirstLoc<int>>(KOKKOS_LAMBDA(int i, Kokkos::FirstLocScalar<int>& v) {
    if (noise(i) % 128 == 0 && i < v.min_loc_true) v.min_loc_true = i;
  });
  check_reducer<Exec, Kokkos::LastLoc<int>>(KOKKOS_LAMBDA(int i, Kokkos::LastLocScalar<int>& v) {
    if (noise(i) % 128 == 0) v.max_loc_true = i;
  });
}

}  // namespace

// A location with no order.
struct Cell {
  int i;
  int j;
};
template <>
struct Kokkos::reduction_identity<Cell> {
  KOKKOS_FUNCTION static Cell min() { return {-1, -1}; }
};

namespace {

struct NearerZero {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return Kokkos::abs(double(a)) < Kokkos::abs(double(b)); }
};

TEST_EVERY_SPACE(Reduce, LocationsInTheProgramsOwnOrder) {
  using Extremes = Kokkos::MinMaxFirstLastLocCustomComparator<int, int, NearerZero>;
  using Found = typename Extremes::value_type;
  Found found{};
  const Extremes extremes(found, NearerZero());
  const auto body = KOKKOS_LAMBDA(int i, Found& part) { extremes.join(part, {i % 9 - 5, i % 9 - 5, i, i}); };
  Kokkos::parallel_reduce(RangePolicy<Exec>(0, 900), body, extremes);
  EXPECT_EQ(std::tuple(found.min_val, found.min_loc, found.max_val, found.max_loc), std::tuple(0, 5, -5, 891));
}

TEST_EVERY_SPACE(Reduce, InfinitiesAndUnorderedLocations) {
  constexpr float infinity = Kokkos::Experimental::infinity_v<float>;
  float least = 0;
  Kokkos::parallel_reduce(
      RangePolicy<Exec>(0, 5000), KOKKOS_LAMBDA(int, float& v) { v = infinity < v ? infinity : v; },
      Kokkos::Min(least));
  EXPECT_EQ(least, infinity);

  Kokkos::ValLocScalar<int, Cell> found = {};
  Kokkos::parallel_reduce(
      Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {50, 60}),
      KOKKOS_LAMBDA(int i, int j, Kokkos::ValLocScalar<int, Cell>& v) {
        if (const int x = (i - 20) * (i - 20) + (j - 41) * (j - 41); x < v.val) v = {x, {i, j}};
      },
      Kokkos::MinLoc(found));
  EXPECT_EQ(100 * found.loc.i + found.loc.j, 2041);
}

TEST_EVERY_SPACE(Reduce, SeveralResultsGoWhereTheyBelong) {
  const View<long, Exec> on_device("on device");
  const View<int, Kokkos::HostSpace> on_host("on host");
  const View<float, Exec> greatest("greatest");
  for (const int n : {100000, 0}) {
    double sum = -1;
    Kokkos::parallel_reduce(
        "several", RangePolicy<Exec>(0, n),
        KOKKOS_LAMBDA(int i, double& a, long& b, int& c, float& d) {
          a += i;
          b += 2;
          c += 3;
          d = Kokkos::max(d, static_cast<float>(i));
        },
        sum, on_device, on_host, Kokkos::Max<float, Exec>(greatest));
    Exec().fence();
    EXPECT_EQ(sum, n * (n - 1.0) / 2);
    EXPECT_EQ(test::value_of(on_device), 2 * n);
    EXPECT_EQ(on_host(), 3 * n);
    EXPECT_EQ(test::value_of(greatest), n > 0 ? n - 1 : Kokkos::reduction_identity<float>::max());
  }
}

TEST_EVERY_SPACE(Reduce, AnEmptyLeagueWritesTheIdentity) {
  const View<int, Exec> product("product");
  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<Exec>(0, Kokkos::AUTO),
      KOKKOS_LAMBDA(const typename Kokkos::TeamPolicy<Exec>::member_type&, int& v) { v *= 2; },
      Kokkos::Prod<int, Exec>(product));
  EXPECT_EQ(test::value_of(product), 1);
}

struct Greatest {};

// Its own operation under a tag, and without one a sum whose final step needs no result argument.
template <class Exec>
struct OwnOperation {
  using value_type = long;
  KOKKOS_FUNCTION void operator()(Greatest, int i, long& v) const { v = Kokkos::max<long>(v, -5 - i % 70); }
  KOKKOS_FUNCTION void init(Greatest, long& v) const { v = -1000; }
  KOKKOS_FUNCTION void join(Greatest, volatile long& into, const volatile long& from) const {
    into = from > into ? from : into;
  }
  KOKKOS_FUNCTION void operator()(int i, long& v) const { v += i; }
  KOKKOS_FUNCTION void final(long& v) const { result() = v *= 2; }
  View<long, Exec> result;
};

TEST_EVERY_SPACE(Reduce, AFunctorSuppliesItsOwnOperation) {
  const OwnOperation<Exec> functor{View<long, Exec>("result")};
  long greatest = 0;
  Kokkos::parallel_reduce(RangePolicy<Exec, Greatest>(0, 5000), functor, greatest);
  EXPECT_EQ(greatest, -5);
  Kokkos::parallel_reduce(RangePolicy<Exec>(0, 5000), functor);
  EXPECT_EQ(test::value_of(functor.result), 4999L * 5000);
}

struct Halves {};
struct Cells {};
struct Teams {};

// Without a `value_type` or a result, only the operator that the policy calls tells the type.
template <class Exec>
struct SeveralSums {
  using Member = typename Kokkos::TeamPolicy<Exec>::member_type;
  KOKKOS_FUNCTION void operator()(int i, long& sum) const { sum += i; }
  KOKKOS_FUNCTION void operator()(int, int, double& sum) const { sum += 0.25; }
  KOKKOS_FUNCTION void operator()(Halves, int, double& sum) const { sum += 0.5; }
  KOKKOS_FUNCTION void operator()(const Cells&, int, int, int, long& sum) const { ++sum; }
  KOKKOS_FUNCTION void operator()(Teams, const Member& team, long& sum) const { sum += team.league_rank(); }
  KOKKOS_FUNCTION void final(long& sum) const { result() = static_cast<double>(sum); }
  KOKKOS_FUNCTION void final(double& sum) const { result() = sum; }
  template <class Tag, class Sum>
  KOKKOS_FUNCTION void final(Tag, Sum& sum) const {
    final(sum);
  }
  View<double, Exec> result;
};

TEST_EVERY_SPACE(Reduce, TheTagAndRankPickTheTypeWhereThereIsNoResult) {
  const SeveralSums<Exec> functor{View<double, Exec>("result")};
  const auto sum_over = [&](const auto& policy) {
    Kokkos::parallel_reduce(policy, functor);
    return test::value_of(functor.result);
  };
  EXPECT_EQ(sum_over(RangePolicy<Exec>(0, 101)), 5050);
  EXPECT_EQ(sum_over(RangePolicy<Exec, Halves>(0, 101)), 50.5);
  EXPECT_EQ(sum_over(Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {3, 7})), 5.25);
  EXPECT_EQ(sum_over(Kokkos::MDRangePolicy<Exec, Cells, Kokkos::Rank<3>>({0, 0, 0}, {3, 5, 7})), 105);
  EXPECT_EQ(sum_over(Kokkos::TeamPolicy<Exec, Teams>(10, 1)), 45);
}

template <class Exec>
struct Histogram {
  using value_type = double[];
  KOKKOS_FUNCTION void operator()(int i, value_type bins) const { bins[i % value_count] += i; }
  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Exec>::member_type& team, value_type bins) const {
    if (team.team_rank() == team.team_size() - 1) (*this)(team.league_rank(), bins);
  }
  int value_count;
};

TEST_EVERY_SPACE(Reduce, ArraysOfAnyLength) {
  constexpr int n = 3000;
  for (const int length : {0, 1, 3, 181, 100000}) {
    std::vector<double> expected(length);
    std::vector<double> result(length, -1);
    const int count = length > 0 ? n : 0;
    for (int i = 0; i < count; ++i) expected[i % length] += i;
    Kokkos::parallel_reduce(RangePolicy<Exec>(0, count), Histogram<Exec>{length}, result.data());
    EXPECT_TRUE(result == expected) << length;

    const View<double*, Exec> view("view", length);
    Kokkos::parallel_reduce(Kokkos::TeamPolicy<Exec>(count, std::min(Exec::concurrency(), 3), 2),
                            Histogram<Exec>{length}, view);
    const auto host = test::on_host(view);
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), host.data())) << length;
  }
  EXPECT_THAT(test::thrown_by([] {
                Kokkos::parallel_reduce(RangePolicy<Exec>(0, 9), Histogram<Exec>{5}, View<double*, Exec>("short", 4));
              }),
              test::mentions("value_count is 5", "\"short\" has 4"));
}

TEST_EVERY_SPACE(Reduce, AnEmptyViewTakesNoResult) {
  const View<double*, Exec> whole("whole", 4);
  Kokkos::parallel_reduce(
      RangePolicy<Exec>(0, 5), KOKKOS_LAMBDA(int i, double& sum) { sum += i; },
      Kokkos::subview(whole, std::pair(2, 2)));
  EXPECT_EQ(test::on_host(whole)(2), 0);
}

struct Table {
  KOKKOS_FUNCTION void operator+=(const Table& other) {
    for (int k = 0; k < 300; ++k) entry[k] += other.entry[k];
  }
  int entry[300] = {};
};

TEST_EVERY_SPACE(Reduce, ALargeStruct) {
  Table table;
  Kokkos::parallel_reduce(
      RangePolicy<Exec>(0, 60000), KOKKOS_LAMBDA(int i, Table& t) { ++t.entry[i % 300]; }, table);
  EXPECT_EQ(std::count(table.entry, table.entry + 300, 200), 300);
}

TEST_EVERY_SPACE(Reduce, FloatsRepeatBitForBit) {
  constexpr int n = 500000;
  const auto add = KOKKOS_LAMBDA(int i, float& sum) { sum += 1.0F / static_cast<float>(1 + noise(i) % 1000); };
  const auto total = [&](const auto& policy) {
    float sum = 0;
    Kokkos::parallel_reduce(policy, add, sum);
    return sum;
  };
  const RangePolicy<Exec> fixed(0, n);
  const RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>> dynamic(0, n);
  for (int run = 0; run < 5; ++run) {
    EXPECT_EQ(total(fixed), total(fixed));
    EXPECT_EQ(total(dynamic), total(dynamic));
  }
  if (Exec::concurrency() == 1) {
    float in_order = 0;
    for (int i = 0; i < n; ++i) add(i, in_order);
    EXPECT_EQ(total(fixed), in_order);
  }
}

TEST_EVERY_SPACE(Reduce, AScalarResultMeansAllWritesAreVisible) {
  constexpr int n = 1 << 20;
  const View<int*, Kokkos::SharedHostPinnedSpace> marks("marks", n);
  for (int round = 1; round <= 10; ++round) {
    int count = 0;
    Kokkos::parallel_reduce(
        RangePolicy<Exec>(0, n), KOKKOS_LAMBDA(int i, int& c) { marks(i) = round, ++c; }, count);
    EXPECT_EQ(std::count(std::make_reverse_iterator(marks.data() + n), std::make_reverse_iterator(marks.data()), round),
              count);
  }
}

}  // namespace

// parallel_scan against a plain loop.
#include "support/affine.hpp"

namespace {

using Kokkos::RangePolicy;
using Kokkos::View;
using test::Affine;
using test::noise;

// `make(i)` is item i. Checks both prefixes and the total.
template <class Exec, class T, class Make>
void check_scan(int n, const Make& make) {
  const View<T*, Exec> before("before", n);
  const View<T*, Exec> through("through", n);
  T total = make(1);
  Kokkos::parallel_scan(
      RangePolicy<Exec>(5, 5 + n),
      KOKKOS_LAMBDA(int i, T& running, bool final) {
        if (final) before(i - 5) = running;
        running += make(i);
        if (final) through(i - 5) = running;
      },
      total);

  const auto host_before = test::on_host(before);
  const auto host_through = test::on_host(through);
  T running = T();
  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    wrong += !(host_before(i) == running);
    running += make(i + 5);
    wrong += !(host_through(i) == running);
  }
  EXPECT_EQ(wrong, 0) << n << " items of " << sizeof(T) << " bytes";
  EXPECT_TRUE(total == running) << n << " items of " << sizeof(T) << " bytes";
}

struct Row {
  KOKKOS_FUNCTION void operator+=(const Row& other) {
    for (int k = 0; k < 75; ++k) entry[k] += other.entry[k];
  }
  bool operator==(const Row&) const = default;
  int entry[75] = {};
};

TEST_EVERY_SPACE(Scan, AnyAssociativeOperationAtAnySize) {
  for (const int n :
       {0, 1, 2, 5, 32, 1000, 1024, 1025, 4096, 4097, 131073, test::on_real_gpu<Exec> ? 20000001 : 400001}) {
    check_scan<Exec, Affine>(
        n, KOKKOS_LAMBDA(int i) { return Affine::number(i); });
    check_scan<Exec, unsigned>(
        n, KOKKOS_LAMBDA(int i) { return noise(i); });
    check_scan<Exec, unsigned char>(
        n, KOKKOS_LAMBDA(int i) { return static_cast<unsigned char>(noise(i)); });
    check_scan<Exec, unsigned short>(
        n, KOKKOS_LAMBDA(int i) { return static_cast<unsigned short>(noise(i)); });
    if (n > 5000) continue;
    check_scan<Exec, bool>(
        n, KOKKOS_LAMBDA(int i) { return i == 700; });
    check_scan<Exec, Row>(
        n, KOKKOS_LAMBDA(int i) {
          Row row;
          row.entry[i % 75] = i;
          return row;
        });
  }
}

TEST_EVERY_SPACE(Scan, InPlaceWithATotalInAView) {
  constexpr int n = 200000;
  const View<int*, Exec> counts("counts", n);
  const View<long, Exec> total("total");
  Kokkos::deep_copy(counts, 3);
  Kokkos::parallel_scan(
      RangePolicy<Exec>(0, n),
      KOKKOS_LAMBDA(int i, int& offset, bool final) {
        const int count = counts(i);
        if (final) counts(i) = offset;
        offset += count;
      },
      total);
  EXPECT_EQ(test::count_failures<Exec>(
                n, KOKKOS_LAMBDA(long i) { return counts(i) == 3 * i; }),
            0);
  EXPECT_EQ(test::value_of(total), 3 * n);
}

TEST_EVERY_SPACE(Scan, AReducerSuppliesTheOperation) {
  const View<double*, Exec> powers("powers", 3000);
  const auto twice_every_hundred = KOKKOS_LAMBDA(int i, double& product, bool final) {
    product *= i % 100 == 0 ? 2 : 1;
    if (final) powers(i) = product;
  };
  double total = 0;
  Kokkos::parallel_scan(RangePolicy<Exec>(0, 3000), twice_every_hundred, Kokkos::Prod<double>(total));
  EXPECT_EQ(total, 1 << 30);
  EXPECT_EQ(test::count_failures<Exec>(
                3000, KOKKOS_LAMBDA(long i) { return powers(i) == 2 << (i / 100); }),
            0);
  Kokkos::parallel_scan(RangePolicy<Exec>(0, 0), twice_every_hundred, Kokkos::Prod<double>(total));
  EXPECT_EQ(total, 1);
}

struct ScanTag {};

template <class Exec>
struct RunningMaximum {
  KOKKOS_FUNCTION void operator()(const ScanTag&, int i, int& most, bool final) const {
    most = Kokkos::max(most, i % 1000 - 2000);
    if (final) result(i) = most;
  }
  KOKKOS_FUNCTION void operator()(int, double&, bool) const {}
  KOKKOS_FUNCTION void init(ScanTag, int& most) const { most = -5000; }
  KOKKOS_FUNCTION void join(ScanTag, int& into, const int& from) const { into = Kokkos::max(into, from); }
  KOKKOS_FUNCTION void final(ScanTag, int& most) const { most = 0; }  // only for reductions
  View<int*, Exec> result;
};

TEST_EVERY_SPACE(Scan, ATaggedFunctorSuppliesTheOperationAndTheType) {
  const View<int*, Exec> result("result", 9000);
  Kokkos::parallel_scan(RangePolicy<Exec, ScanTag>(0, 9000), RunningMaximum<Exec>{result});
  int total = 0;
  Kokkos::parallel_scan(RangePolicy<Exec, ScanTag>(0, 9000), RunningMaximum<Exec>{result}, total);
  EXPECT_EQ(total, -1001);
  EXPECT_EQ(test::count_failures<Exec>(
                9000, KOKKOS_LAMBDA(long i) { return result(i) == Kokkos::min(i, 999L) - 2000; }),
            0);
}

struct HalfSteps {};
struct Counts {};
struct Doubling {};

template <class Exec>
struct SeveralScans {
  KOKKOS_FUNCTION void operator()(ScanTag, const int& i, int& sum, bool final) const { add(i, sum, i, final); }
  KOKKOS_FUNCTION void operator()(HalfSteps, int i, double& sum, bool final) const { add(i, sum, 0.5, final); }
  KOKKOS_FUNCTION void operator()(const Counts&, long i, long& sum, const bool& final) const { add(i, sum, 1L, final); }
  KOKKOS_FUNCTION void operator()(Doubling, const int& i) const { result(i) *= 2; }

  template <class T>
  KOKKOS_FUNCTION void add(long i, T& sum, T term, bool final) const {
    sum += term;
    if (final) result(i) = static_cast<double>(sum);
  }
  View<double*, Exec> result;
};

TEST_EVERY_SPACE(Scan, EachTagOfAFunctorHasItsOwnType) {
  constexpr int n = 3001;
  const SeveralScans<Exec> functor{View<double*, Exec>("result", n)};
  const auto last = Kokkos::subview(functor.result, n - 1);
  Kokkos::parallel_scan(RangePolicy<Exec, ScanTag>(0, n), functor);
  EXPECT_EQ(test::value_of(last), 1500 * n);
  Kokkos::parallel_scan(RangePolicy<Exec, HalfSteps>(0, n), functor);
  EXPECT_EQ(test::value_of(last), 1500.5);
  Kokkos::parallel_scan(RangePolicy<Exec, Counts>(0, n), functor);
  Kokkos::parallel_for(RangePolicy<Exec, Doubling>(0, n), functor);
  EXPECT_EQ(test::value_of(last), 2 * n);
}

TEST_EVERY_SPACE(Scan, FloatsRepeatBitForBit) {
  const int n = test::on_real_gpu<Exec> ? 20000000 : 300000;
  const View<float*, Exec> first("first", n);
  const View<float*, Exec> again("again", n);
  for (int run = 0; run < 5; ++run) {
    const View<float*, Exec> out = run == 0 ? first : again;
    float total = 0;
    Kokkos::parallel_scan(
        RangePolicy<Exec>(0, n),
        KOKKOS_LAMBDA(int i, float& sum, bool final) {
          sum += 1.0F / static_cast<float>(1 + noise(i) % 1000);
          if (final) out(i) = sum;
        },
        total);
    EXPECT_EQ(total, test::value_of(Kokkos::subview(out, n - 1)));
    EXPECT_EQ(test::count_failures<Exec>(
                  n, KOKKOS_LAMBDA(long i) { return out(i) == first(i); }),
              0);
  }
}

}  // namespace

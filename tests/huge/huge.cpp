// Sizes past 2^31 elements and a million allocations. These take minutes and gigabytes.
#include <granum/resources.hpp>

#include <unistd.h>

#include <fstream>
#include <random>

#include "support/every_space.hpp"

namespace {

using Kokkos::ALL;
using Kokkos::View;
template <class Exec>
using WideRange = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;

TEST_EVERY_SPACE(Huge, IntIndicesReachEveryElementOfRankEight) {
  const View<char********, Kokkos::LayoutLeft, Exec> view("view", 16, 16, 16, 16, 16, 16, 16, 16);
  ASSERT_EQ(view.span(), 1UL << 32);
  EXPECT_EQ(test::count_failures<Exec>(
                1L << 32,
                KOKKOS_LAMBDA(long n) {
                  const auto digit = [n](int place) { return static_cast<int>(n >> 4 * place & 15); };
                  const char& element =
                      view(digit(0), digit(1), digit(2), digit(3), digit(4), digit(5), digit(6), digit(7));
                  return &element == view.data() + n && element == 0;
                }),
            0);
}

TEST_EVERY_SPACE(Huge, TheLastMiddleSliceCopies) {
  const View<char***, Exec> whole("whole", 4096, 33, 32768);
  const View<char**, Exec> slice("slice", 4096, 32768);
  const Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>> cells({0, 0}, {4096, 32768});
  Kokkos::parallel_for(
      cells, KOKKOS_LAMBDA(int i, int k) { whole(i, 32, k) = static_cast<char>(3 * i + k); });
  Kokkos::deep_copy(slice, Kokkos::subview(whole, ALL, 32, ALL));
  long wrong = -1;
  Kokkos::parallel_reduce(
      cells, KOKKOS_LAMBDA(int i, int k, long& w) { w += slice(i, k) != static_cast<char>(3 * i + k); }, wrong);
  EXPECT_EQ(wrong, 0);
}

TEST_EVERY_SPACE(Huge, StridedFillsAndScansPassTwoToThe31) {
  constexpr long rows = (1L << 31) + 5;
  const View<char**, Kokkos::LayoutRight, Exec> pairs("pairs", rows, 2);
  Kokkos::deep_copy(Kokkos::subview(pairs, ALL, 1), 1);
  long total = 0;
  Kokkos::parallel_scan(
      WideRange<Exec>(0, rows),
      KOKKOS_LAMBDA(long i, long& sum, bool final) {
        if (final) pairs(i, 0) += static_cast<char>(sum == i);
        sum += pairs(i, 1);
      },
      total);
  EXPECT_EQ(total, rows);
  EXPECT_EQ(test::count_failures<Exec>(
                rows, KOKKOS_LAMBDA(long i) { return pairs(i, 0) == 1; }),
            0);
}

TEST_EVERY_SPACE(Huge, AWideRangeIsCounted) {
  constexpr long n = (1L << (test::on_gpu<Exec> ? 39 : 33)) - 255;
  long count = 0;
  Kokkos::parallel_reduce(
      WideRange<Exec>(0, n), KOKKOS_LAMBDA(long, long& c) { ++c; }, count);
  EXPECT_EQ(count, n);
  const View<long, Exec> last("last");
  Kokkos::parallel_for(
      WideRange<Exec>(0, n), KOKKOS_LAMBDA(long i) {
        if (i >= n - 1) Kokkos::atomic_add(&last(), i);
      });
  EXPECT_EQ(test::value_of(last), n - 1);
}

// What the process takes of the space's memory, as the system sees it.
template <class Exec>
long footprint() {
  if (test::on_gpu<Exec>) return -static_cast<long>(granum::memory_use(Exec()).free);
  long mapped = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

TEST_EVERY_SPACE(Huge, MemoryStaysFlatOverAMillionAllocations) {
  std::mt19937 random(1);
  std::vector<View<char*, Exec>> alive(16);
  const auto churn = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      auto& view = alive[random() % alive.size()];
      view = View<char*, Exec>(Kokkos::view_alloc("view", Kokkos::WithoutInitializing),
                               1 + random() % (1 << random() % 23));
      if (!test::on_gpu<Exec>) *view.data() = 1;
    }
  };
  churn(100000);
  const long warm = footprint<Exec>();
  churn(900000);
  EXPECT_LT(footprint<Exec>() - warm, 64L << 20);
}

}  // namespace

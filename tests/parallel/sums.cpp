// Host threads add floating-point terms in long runs, so terms that cancel their neighbours still do.
#include <random>

#include "support/every_space.hpp"

namespace {

// A GPU's threads take turns at the indices, in Kokkos too.
using HostExec = Kokkos::DefaultHostExecutionSpace;

TEST(HostSums, NeighboursCancel) {
  float sum = 0;
  double product = 0;
  double largest = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<HostExec>(0, 4000000), [](int i, float& s) { s += i % 2 != 0 ? -1000.25F : 1000.5F; }, sum);
  EXPECT_EQ(sum, 500000);
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<HostExec>(0, 400000),
      [](int i, double& p, double& most) {
        p *= i % 2 != 0 ? 0.25 : 4;
        most = Kokkos::max<double>(most, i);
      },
      Kokkos::Prod<double>(product), Kokkos::Max<double>(largest));
  EXPECT_EQ(product, 1);
  EXPECT_EQ(largest, 399999);
  Kokkos::parallel_reduce(
      Kokkos::MDRangePolicy<HostExec, Kokkos::Rank<2>>({0, 0}, {2000, 2000}),
      [](int, int j, float& s) { s += j % 2 != 0 ? -1000.25F : 1000.5F; }, sum);
  EXPECT_EQ(sum, 500000);
}

TEST(HostSums, EveryCellIsAddedOnce) {
  std::mt19937 random(5);
  for (int round = 0; round < 200; ++round) {
    const int first = static_cast<int>(random() % 100) - 50;
    const int n = random() % 30000;
    double sum = -1;
    Kokkos::parallel_reduce(
        Kokkos::RangePolicy<HostExec, Kokkos::IndexType<int>>(first, first + n),
        [=](int i, double& s) { s += i - first + 1; }, sum);
    ASSERT_EQ(sum, 0.5 * n * (n + 1));
    const int a = random() % 70;
    const int b = random() % 9;
    const int c = random() % 120;
    Kokkos::parallel_reduce(
        Kokkos::MDRangePolicy<HostExec, Kokkos::Rank<3>>({first, 0, 0}, {first + a, b, c}),
        [=](int i, int j, int k, double& s) { s += ((i - first) * b + j) * c + k + 1; }, sum);
    ASSERT_EQ(sum, 0.5 * a * b * c * (a * b * c + 1));
  }
}

}  // namespace

// deep_copy, granum::copy and mirrors: each pairing, and what it waits for.
#include <numeric>

#include "support/kernel_log.hpp"

namespace {

using Kokkos::ALL;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;
using Kokkos::View;
using Host = Kokkos::HostSpace;
using test::KernelLog;
using test::mentions;
namespace Hooks = Kokkos::Tools::Experimental;

template <class Exec, class V>
V numbered(V view) {
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {view.extent(0), view.extent(1)}),
      KOKKOS_LAMBDA(int i, int j) { view(i, j) = 1000 * i + j; });
  return view;
}

template <class V>
void expect_numbered(const V& view) {
  const auto host = test::on_host(view);
  long wrong = 0;
  for (int i = 0; i < host.extent_int(0); ++i)
    for (int j = 0; j < host.extent_int(1); ++j) wrong += host(i, j) != 1000 * i + j;
  EXPECT_EQ(wrong, 0) << view.label();
}

TEST_EVERY_SPACE(Copy, ScalarsAndValues) {
  const View<double**, Exec> matrix("matrix", 3, 4);
  Kokkos::deep_copy(matrix, 2);
  Kokkos::deep_copy(Exec(), Kokkos::subview(matrix, 1, 2), 7.5);
  double read = 0;
  Kokkos::deep_copy(read, Kokkos::subview(matrix, 2, 3));
  EXPECT_EQ(read, 2);
  Kokkos::deep_copy(Exec(), read, Kokkos::subview(matrix, 1, 2));
  Exec().fence();
  EXPECT_EQ(read, 7.5);
}

TEST_EVERY_SPACE(Copy, EmptyDefaultAndSelfCopiesOnlyFence) {
  const auto matrix = numbered<Exec>(View<int**, Exec>("matrix", 5, 6));
  const View<int*, Exec> unallocated;
  Kokkos::deep_copy(unallocated, View<int*, Host>("empty", 0));
  Kokkos::deep_copy(unallocated, 3);
  {
    const KernelLog log;
    Kokkos::deep_copy(matrix, matrix);
    EXPECT_THAT(log.fences, testing::Contains(Hooks::device_id_root<Exec>()));
  }
  expect_numbered(matrix);
}

TEST_EVERY_SPACE(Copy, LayoutsAndTypesConvert) {
  const std::pair<int, int> shapes[] = {{1, 1}, {130, 67}, {5000, 3}, {3, 2900}, {400, 500}};
  for (const auto& [rows, columns] : shapes) {
    const auto source = numbered<Exec>(View<int**, LayoutRight, Exec>("source", rows, columns));
    const View<int**, LayoutLeft, Exec> transposed("transposed", rows, columns);
    const View<double**, LayoutLeft, Exec> converted("converted", rows, columns);
    Kokkos::deep_copy(transposed, source);
    Kokkos::deep_copy(Exec(), converted, typename decltype(source)::const_type(source));
    expect_numbered(transposed);
    expect_numbered(converted);
  }
}

TEST(Copy, TypesConvertInPlace) {
  const View<int*, Kokkos::HostSpace> whole("whole", 1);
  whole(0) = 3;
  Kokkos::deep_copy(View<float*, Kokkos::HostSpace>(reinterpret_cast<float*>(whole.data()), 1), whole);
  EXPECT_EQ(Kokkos::bit_cast<float>(whole(0)), 3);
}

TEST_EVERY_SPACE(Copy, ALargeTransposeWithOddSides) {
  const View<int**, LayoutLeft, Exec> transposed("transposed", 3001, 2903);
  Kokkos::deep_copy(transposed, numbered<Exec>(View<int**, LayoutRight, Exec>("source", 3001, 2903)));
  expect_numbered(transposed);
}

// Small enough for the caches, and larger with a few components first or last.
TEST_EVERY_SPACE(Copy, CubesTranspose) {
  const std::array<int, 3> shapes[] = {{33, 31, 35}, {3, 300, 170}, {70, 517, 5}, {7, 64, 3}};
  for (const auto& [a, b, c] : shapes) {
    const View<long***, LayoutRight, Host> original("original", a, b, c), back("back", a, b, c);
    std::iota(original.data(), original.data() + original.size(), 1);
    const auto right = Kokkos::create_mirror_view_and_copy(Exec(), original);
    const View<long***, LayoutLeft, Exec> left("left", a, b, c);
    const View<long***, LayoutRight, Exec> right_again("right again", a, b, c);
    Kokkos::deep_copy(left, right);
    Kokkos::deep_copy(right_again, left);
    Kokkos::deep_copy(back, right_again);
    const auto found = test::on_host(left);
    long wrong = 0;
    for (int n = 0; n < a * b * c; ++n) wrong += found(n / c / b, n / c % b, n % c) != n + 1 || back.data()[n] != n + 1;
    EXPECT_EQ(wrong, 0) << a << " x " << b << " x " << c;
  }
}

// From 32 MiB on, the host writes whole cache lines in its own way.
TEST(Copy, LargeHostRunsKeepToTheirBounds) {
  constexpr int n = 4200001;
  const View<long*, Host> from("from", n);
  const View<long*, Host> around("around", n + 4);
  const auto to = Kokkos::subview(around, std::pair(3, n + 3));
  std::iota(from.data(), from.data() + n, 1);
  Kokkos::deep_copy(to, from);
  EXPECT_TRUE(std::equal(from.data(), from.data() + n, to.data()));
  Kokkos::deep_copy(to, 1000L);
  EXPECT_EQ(std::count(to.data(), to.data() + n, 1000), n);
  EXPECT_THAT((std::array{around(2), around(n + 3)}), testing::Each(0));
}

TEST_EVERY_SPACE(Copy, RankOneIgnoresTheLayoutAcrossSpaces) {
  const View<int*, LayoutRight, Host> host("host", 9);
  const View<int*, LayoutLeft, Exec> device("device", 9);
  host(8) = 4;
  Kokkos::deep_copy(device, host);
  EXPECT_EQ(test::on_host(device)(8), 4);
}

TEST_EVERY_SPACE(Copy, StridedCopiesAcrossSpacesNeedGranumCopy) {
  const auto host = numbered<Kokkos::DefaultHostExecutionSpace>(View<int**, LayoutRight, Host>("on host", 1500, 900));
  const View<double**, LayoutLeft, Exec> converted("converted", 1500, 900);
  const View<int**, LayoutLeft, Exec> device("on device", 1500, 900);
  if (test::on_gpu<Exec>) {
    EXPECT_THAT(test::thrown_by([&] { Kokkos::deep_copy(device, host); }),
                mentions("\"on device\"", "\"on host\"", Exec::memory_space::name(), "Host", "granum::copy"));
  }
  granum::copy(device, host);
  granum::copy(Exec(), converted, host);
  expect_numbered(device);
  expect_numbered(converted);
  const View<long**, LayoutRight, Host> back("back", 1500, 900);
  granum::copy(back, converted);
  expect_numbered(back);
}

TEST_EVERY_SPACE(Copy, LargeTransfersArriveWhole) {
  // Several rounds of the staging buffers, and not a whole number of them.
  const auto host = numbered<Kokkos::DefaultHostExecutionSpace>(
      View<int**, LayoutRight, Host>("host", test::on_real_gpu<Exec> ? 22001 : 301, 997));
  const View<int**, LayoutRight, Exec> device("device", host.layout());
  Kokkos::deep_copy(Exec(), device, host);
  // The source is consumed by the time that the call returns.
  Kokkos::deep_copy(Kokkos::DefaultHostExecutionSpace(), host, -1);
  expect_numbered(device);
}

TEST_EVERY_SPACE(Copy, MismatchedExtentsThrowAndChangeNothing) {
  const auto velocity = numbered<Exec>(View<int* [3], Exec>("velocity", 100));
  EXPECT_THAT(test::thrown_by([&] { Kokkos::deep_copy(velocity, View<int**, Exec>("old", 99, 3)); }),
              mentions("\"velocity\" is 100 x 3", "\"old\" is 99 x 3"));
  expect_numbered(velocity);
}

TEST_EVERY_SPACE(Copy, AnInstanceOrdersItAndNothingElse) {
  const Exec exec = Kokkos::Experimental::partition_space(Exec(), 1)[0];
  const View<int*, Exec> a("a", 100);
  const View<int*, Exec> b("b", 100);
  const View<int*, Host> host("host", 100);
  const KernelLog log;
  Kokkos::deep_copy(exec, b, 3);
  Kokkos::deep_copy(exec, a, b);
  Kokkos::deep_copy(exec, host, a);
  EXPECT_THAT(log.fences, testing::IsEmpty());
  exec.fence();
  EXPECT_EQ(host(99), 3);
}

TEST_EVERY_SPACE(Copy, AnInstanceThatCannotReachTheDataIsFenced) {
  const Kokkos::DefaultHostExecutionSpace cpu;
  const View<int*, Exec> device("device", 100);
  const View<int*, Host> host("host", 100);
  {
    const KernelLog log;
    Kokkos::deep_copy(cpu, device, 3);
    Kokkos::deep_copy(Exec(), host, 4);
    if (test::on_gpu<Exec>) {
      EXPECT_THAT(log.fences, testing::ElementsAre(Hooks::device_id(cpu), Hooks::device_id(Exec()),
                                                   Hooks::device_id(Exec()), Hooks::device_id(cpu)));
    }
  }
  EXPECT_EQ(host(99), 4);
  EXPECT_EQ(test::on_host(device)(99), 3);
}

TEST_EVERY_SPACE(Mirror, SharesOnlyWhatTheHostCanWrite) {
  const auto view = numbered<Exec>(View<int**, Exec>("view", 3, 4));
  const typename View<int**, Exec>::HostMirror mirror = Kokkos::create_mirror_view(view);
  EXPECT_EQ(mirror.data() == view.data(), !test::on_gpu<Exec>);
  EXPECT_EQ(Kokkos::create_mirror_view(Exec(), view).data(), view.data());
  EXPECT_NE(Kokkos::create_mirror_view(View<const int**, Exec>(view)).data(), view.data());
  const auto fresh = Kokkos::create_mirror(view);
  EXPECT_EQ(fresh.label(), "view_mirror");
  EXPECT_EQ(fresh(2, 3), 0);
  EXPECT_NE(Kokkos::create_mirror(Kokkos::WithoutInitializing, Exec(), view).data(), view.data());
  expect_numbered(Kokkos::create_mirror_view_and_copy(view));
  const auto shared = Kokkos::create_mirror_view_and_copy(Kokkos::view_alloc(Exec(), Kokkos::SharedSpace()), view);
  Exec().fence();
  expect_numbered(shared);
}

}  // namespace

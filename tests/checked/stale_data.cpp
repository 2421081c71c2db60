// Findings about mirrors and DualViews: a read that gives another value than it would without a GPU.
#include <Kokkos_DualView.hpp>

#include <cstdio>
#include <random>

#include "twins.hpp"

namespace {

using namespace test;
using Both = Kokkos::DualView<int*>;

int device_sum(const Ints& values) {
  int total = 0;
  Kokkos::parallel_reduce(
      "sum", values.size(), KOKKOS_LAMBDA(int i, int& sum) { sum += values(i); }, total);
  return total;
}

void set_on_device(const Ints& values, int index, int value) {
  Kokkos::parallel_for(
      "set", 1, KOKKOS_LAMBDA(int) { values(index) = value; });
}

TEST_FINDING(
    DualViewIsNotSyncedToTheHost,
    "read of stale data on the host: View \"both_mirror\" at index \\(3\\).*the host reads it at .*stale_data.cpp:"
    ".*a deep_copy, fill or resize last wrote the other side at .*stale_data.cpp:") {
  const Both both("both", 10);
  Kokkos::deep_copy(both.view_device(), 1);
  both.modify_device();
  if (!buggy) both.sync_host();
  EXPECT_EQ(int(both.view_host()(3)), 1);
}

TEST_FINDING(
    HostChangesADualViewUnmarked,
    "read of stale data on the device: View \"both\" at index \\(3\\).*\"sum\".*the host last wrote the other") {
  const Both both("both", 10);
  both.view_host().data()[3] = 1;
  if (!buggy) both.modify_host();
  both.sync_device();
  EXPECT_EQ(device_sum(both.view_device()), 1);
}

TEST_FINDING(ResizedDualViewIsNotSynced, "read of stale data on the host") {
  Both both("both", 4);
  set_on_device(both.view_device(), 1, 7);
  both.resize(8);
  if (!buggy) both.sync_host();
  EXPECT_EQ(int(both.view_host()(1)), 7);
}

TEST_FINDING(SyncLosesAWrite,
             "read of an element whose last write was lost.*\"both\" at index \\(2\\).*\"set\" made the write") {
  const Both both("both", 10);
  set_on_device(both.view_device(), 2, 1 << 24);
  if (!buggy) both.modify_device();
  both.sync_host();
  both.view_host()(5) = 1;
  both.modify_host();
  both.sync_device();
  EXPECT_EQ(device_sum(both.view_device()), (1 << 24) + 1);
}

TEST_FINDING(MirrorIsFilledAndDropped, "read of stale data on the device: View \"cells\".*the host last wrote") {
  const Ints cells("cells", 9);
  {
    const auto mirror = Kokkos::create_mirror_view(cells);
    for (int i = 0; i < 9; ++i) mirror(i) = 1;
    if (!buggy) Kokkos::deep_copy(cells, mirror);
  }
  EXPECT_EQ(device_sum(cells), 9);
}

TEST_FINDING(MirrorOfASubviewIsReadAfterAKernel, "read of stale data on the host: View \"cells\" at index \\(2\\)") {
  const Ints cells("cells", 9);
  const auto part = Kokkos::subview(cells, std::pair(4, 8));
  const auto mirror = on_host(part);
  set_on_device(cells, buggy ? 6 : 2, 1);
  EXPECT_EQ(int(mirror(2)), 0);
}

TEST_FINDING(StaleMirrorIsCopiedElsewhere, "read of stale data on the host") {
  const Ints cells("cells", 9);
  const auto mirror = Kokkos::create_mirror_view(cells);
  const auto copy = Kokkos::create_mirror(cells);
  set_on_device(cells, 6, 1);
  if (!buggy) Kokkos::deep_copy(mirror, cells);
  Kokkos::deep_copy(copy, mirror);
  EXPECT_EQ(copy(6), 1);
}

TEST(CheckedMirrors, EqualValuesAndSeparateCopiesAreNoFinding) {
  const Both both("both", 4);
  const auto snapshot = Kokkos::create_mirror(both.view_device());
  both.modify_device();
  set_on_device(both.view_device(), 1, 0);
  set_on_device(both.view_device(), 2, 5);
  EXPECT_EQ(both.view_host()(1) + both.view_host()(3) + snapshot(2), 0);
}

TEST(CheckedMirrors, AQueuedKernelDoesNotSeeLaterHostWrites) {
  const Ints cells("cells", 4), copy("copy", 4);
  const auto mirror = on_host(cells);
  Kokkos::parallel_for(
      4, KOKKOS_LAMBDA(int i) { copy(i) = cells(i); });
  mirror(0) = 1;
  EXPECT_EQ(device_sum(copy), 0);
}

TEST(CheckedMirrors, ALibraryMayFillAMirror) {
  const Ints cells("cells", 2);
  Kokkos::deep_copy(cells, 3);
  const auto mirror = Kokkos::create_mirror_view(cells);
  EXPECT_EQ(std::sscanf("0 9", "%d %d", &mirror(0), &mirror(1)), 2);  // NOLINT(cert-err34-c): it is not instrumented
  Kokkos::deep_copy(cells, mirror);
  EXPECT_EQ(device_sum(cells), 9);
}

// Runs random steps on a View and two mirrors, beside plain arrays for each and for the one array of a host build. It
// reads only what is right, unless it is to end with a read that is wrong.
void run_random_steps(unsigned seed, bool ends_wrongly) {
  constexpr int size = 5;
  std::mt19937 random(seed);
  const Ints view("view", size);
  const std::array mirrors{Kokkos::create_mirror_view(view), Kokkos::create_mirror_view(view)};
  std::array<int, size> one{}, sides[3] = {};
  for (int step = 0; step < 200; ++step) {
    const unsigned side = random() % 3, mirror = random() % 2, index = random() % size, action = random() % 5;
    if (action == 0) {
      const int value = one[index] = sides[side][index] = static_cast<int>(random() % 3) << 8 * (random() % 3);
      side == 2 ? set_on_device(view, index, value) : void(mirrors[side](index) = value);
    } else if (action == 1) {
      side == 0 ? Kokkos::deep_copy(view, mirrors[mirror]) : Kokkos::deep_copy(mirrors[mirror], view);
      side == 0 ? sides[2] = sides[mirror] : sides[mirror] = sides[2];
    } else if (sides[side][index] == one[index] || (ends_wrongly && step > 100)) {
      const int value =
          side == 2 ? device_sum(Kokkos::subview(view, std::pair(index, index + 1))) : mirrors[side](index);
      if (value != one[index]) std::abort();
    }
  }
}

TEST(CheckedDeathTest, AReadIsStaleExactlyWhenOneArrayWouldDiffer) {
  for (unsigned seed = 0; seed < 40; ++seed) run_random_steps(seed, false);
  for (unsigned seed = 0; seed < 3; ++seed)
    EXPECT_EXIT(run_random_steps(seed, true), testing::ExitedWithCode(EXIT_FAILURE), "kind=stale-data");
}

}  // namespace

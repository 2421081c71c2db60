// Running out of memory, and exceptions from the program's own code.
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_Sort.hpp>
#include <granum/copy.hpp>
#include <granum/resources.hpp>

#include <stdexcept>

#include "support/failing.hpp"
#include "support/team_shapes.hpp"
#include "support/vendor.hpp"

namespace {

template <class Exec>
std::array<std::size_t, 3> bytes_in_use() {
  return {granum::memory_use(Exec()).used, granum::memory_use(Kokkos::HostSpace()).used,
          granum::memory_use(Kokkos::SharedHostPinnedSpace()).used};
}

// Needs memory in many ways. At every point `values` begins with 0 to n - 1.
template <class Exec>
void use_memory(Kokkos::View<int*, Exec>& values, int n) {
  const Exec exec = Kokkos::Experimental::partition_space(Exec(), 1)[0];
  Kokkos::resize(exec, values, 2 * n);
  const auto first = Kokkos::subview(values, std::pair(0, n));
  Kokkos::sort(exec, first);
  long sum = 0;
  Kokkos::parallel_scan(
      Kokkos::RangePolicy<Exec>(exec, 0, n), KOKKOS_LAMBDA(int i, long& part, bool) { part += first(i); }, sum);
  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<Exec>(exec, 3, 1).set_scratch_size(1, Kokkos::PerTeam(1 << 18)),
      KOKKOS_LAMBDA(const test::Member<Exec>&, long& part) { ++part; }, sum);
  const Kokkos::View<int* [2], Kokkos::LayoutRight, Kokkos::HostSpace> pairs("pairs", n);
  granum::copy(exec, Kokkos::subview(pairs, Kokkos::ALL, 1), first);
  Kokkos::kokkos_free<typename Exec::memory_space>(Kokkos::kokkos_malloc<typename Exec::memory_space>(1 << 18));
  exec.fence();
}

TEST_EVERY_SPACE(OutOfMemory, EachAllocationMayFail) {
  constexpr int n = 3000;
  long failures = 0;
  // The first rounds fail nowhere, and let the library make the staging buffers that it keeps.
  for (long count = -4;; ++count) {
    granum::trim_cache();
    const auto before = bytes_in_use<Exec>();
    bool has_failed = false;
    {
      Kokkos::View<int*, Exec> values("values", n);
      Kokkos::parallel_for(
          Kokkos::RangePolicy<Exec>(0, n), KOKKOS_LAMBDA(int i) { values(i) = i; });
      Kokkos::fence();
      try {
        const test::FailingAllocation failing(count < 0 ? LONG_MAX : count);
        use_memory(values, n);
        has_failed = failing.has_failed();
      } catch (const std::exception& error) {
        has_failed = true;
        EXPECT_THAT(error.what(),
                    testing::AnyOf(test::mentions("out of memory", "bytes"), test::mentions("bad_alloc")));
      }
      Kokkos::fence();
      ASSERT_EQ(test::count_failures<Exec>(
                    n, KOKKOS_LAMBDA(long i) { return values(i) == i; }),
                0)
          << count;
    }
    if (count < 0) continue;
    ASSERT_EQ(bytes_in_use<Exec>(), before) << count;
    if (!has_failed) break;
    ++failures;
  }
  EXPECT_GE(failures, 4);
}

TEST(OutOfMemory, ADynamicViewMayGrowAgain) {
  for (long count = 0; count < 12; ++count) {
    Kokkos::Experimental::DynamicView<int*, Kokkos::HostSpace> values("values", 16, 1000);
    test::thrown_by([&] {
      const test::FailingAllocation failing(count);
      values.resize_serial(16);
    });
    values.resize_serial(16);
    values(3) = 7;
    EXPECT_EQ(values(3), 7);
  }
}

// Its making fails once, when the count reaches 0.
struct Fragile {
  Fragile() {
    if (makings_left-- == 0) throw std::runtime_error("fragile");
    ++alive;
  }
  Fragile(const Fragile&) : Fragile() {}
  Fragile& operator=(const Fragile&) = default;
  ~Fragile() { --alive; }
  void operator()(int) const {}
  void operator()(int, int& count) const { ++count; }

  static inline std::atomic<int> makings_left = -1;
  static inline std::atomic<int> alive = 0;
  char padding[64] = {};
};

TEST(Exceptions, FromAnElementsConstructorLeaveNoneBehind) {
  Kokkos::View<Fragile*, Kokkos::HostSpace> kept("kept", 10);
  kept(9).padding[0] = 'k';
  const std::size_t used = granum::memory_use(Kokkos::HostSpace()).used;
  for (const int makings : {0, 1, 70'000}) {
    Fragile::makings_left = makings;
    EXPECT_EQ(test::thrown_by([&] { Kokkos::resize(kept, 100'000); }), "fragile");
    EXPECT_EQ(Fragile::alive, 10);
  }
  EXPECT_EQ(granum::memory_use(Kokkos::HostSpace()).used, used);
  EXPECT_EQ(kept(9).padding[0], 'k');
}

// nvcc would want device code for Fragile.
#ifndef TEST_VENDOR
struct FragileArray {
  using value_type = Fragile[];
  void operator()(int, Fragile*) const {}
  void join(Fragile*, const Fragile*) const {}
  int value_count = 3;
};

TEST(Reduce, DestroysThePartialsOfAnArray) {
  Fragile result[3];
  Kokkos::parallel_reduce(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 100), FragileArray(), result);
  EXPECT_EQ(Fragile::alive, 3);
}
#endif

TEST(Exceptions, FromAFunctorsCopyLeaveTheLibraryWorking) {
  const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> range(0, 100);
  const Fragile functor;
  int count = -1;
  Fragile::makings_left = 0;
  EXPECT_EQ(test::thrown_by([&] { Kokkos::parallel_for(range, functor); }), "fragile");
  Fragile::makings_left = 0;
  EXPECT_EQ(test::thrown_by([&] { Kokkos::parallel_reduce(range, functor, count); }), "fragile");
  EXPECT_EQ(count, -1);
  Kokkos::parallel_reduce(range, functor, count);
  EXPECT_EQ(count, 100);
  const Kokkos::View<int, Kokkos::HostSpace> view("view"), counted = view;
  EXPECT_EQ(counted.use_count(), 2);
}

TEST_EVERY_SPACE(OutOfMemory, TheExceptionSaysWhatWasAskedFor) {
  using Memory = typename Exec::memory_space;
  try {
    Kokkos::kokkos_malloc<Memory>("greedy", 1L << 59);
    ADD_FAILURE();
  } catch (const Kokkos::Experimental::BadAlloc& error) {
    EXPECT_EQ(error.memory_space_name(), Memory::name());
    EXPECT_EQ(error.allocation_size(), 1UL << 59);
    EXPECT_EQ(error.label(), "greedy");
  }
}

}  // namespace

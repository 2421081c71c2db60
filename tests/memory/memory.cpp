// Which spaces reach which, raw allocation, and the cache of freed blocks.
#include <granum/resources.hpp>

#include <random>

#include "support/every_space.hpp"
#include "support/vendor.hpp"

namespace {

using Kokkos::SpaceAccessibility;
using Kokkos::View;
using Host = Kokkos::HostSpace;
using Default = Kokkos::DefaultExecutionSpace;

static_assert(SpaceAccessibility<Default, Kokkos::SharedSpace>::accessible &&
              SpaceAccessibility<Host, Kokkos::SharedSpace>::accessible);
static_assert(SpaceAccessibility<Default, Kokkos::SharedHostPinnedSpace>::accessible &&
              SpaceAccessibility<Host, Kokkos::SharedHostPinnedSpace>::assignable);
static_assert(SpaceAccessibility<Default, Default::scratch_memory_space>::accessible);
static_assert(Kokkos::is_device_v<Default::device_type> && !Kokkos::is_execution_space_v<Default::device_type> &&
              !Kokkos::is_memory_space_v<Default>);
#ifdef TEST_VENDOR
static_assert(!SpaceAccessibility<Host, Default::memory_space>::accessible &&
              !SpaceAccessibility<Default, Host>::accessible);
static_assert(SpaceAccessibility<Default, Kokkos::SharedSpace>::assignable &&
              !SpaceAccessibility<Host, Kokkos::SharedSpace>::assignable);
#endif

template <class Exec, class Memory>
void check_raw_memory() {
  auto* numbers = static_cast<int*>(Kokkos::kokkos_malloc<Memory>("numbers", 100 * sizeof(int)));
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, 100), KOKKOS_LAMBDA(int i) { numbers[i] = i; });
  numbers = static_cast<int*>(Kokkos::kokkos_realloc<Memory>(numbers, 100000 * sizeof(int)));
  EXPECT_EQ(test::count_failures<Exec>(
                100, KOKKOS_LAMBDA(long i) { return numbers[i] == i; }),
            0);
  Kokkos::kokkos_free<Memory>(numbers);
  Kokkos::kokkos_free<Memory>(nullptr);
  const Memory space;
  void* const bytes = space.allocate("bytes", 10);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes) % KOKKOS_MEMORY_ALIGNMENT, 0U);
  space.deallocate("bytes", bytes, 10);
}

TEST_EVERY_SPACE(Memory, RawAllocationsKeepTheirContents) {
  check_raw_memory<Exec, typename Exec::memory_space>();
  check_raw_memory<Exec, Kokkos::SharedSpace>();
  check_raw_memory<Exec, Kokkos::SharedHostPinnedSpace>();
}

TEST(MemoryDeathTest, FreeingWhatWasNotAllocatedStops) {
  int local = 0;
  EXPECT_DEATH(Kokkos::kokkos_free<Host>(&local), "kokkos_free: .* is not a live allocation");
}

constexpr std::size_t probe_bytes = std::size_t{6} << 20;
constexpr std::size_t roomy = std::size_t{64} << 20;

// Whether a block whose size recurs is kept. Under a sanitizer none is.
template <class Space>
bool caches() {
  granum::trim_cache();
  for (int round = 0; round < 2; ++round) static_cast<void>(View<char*, Space>("probe", probe_bytes));
  return granum::memory_use(Space()).cached > 0;
}

TEST_EVERY_SPACE(Cache, ReusesTrimsAndTurnsOff) {
  granum::set_cache_limit(roomy);
  if (!caches<Exec>()) GTEST_SKIP() << "the cache is off under a sanitizer";
  const granum::MemoryUse before = granum::memory_use(Exec());
  EXPECT_GT(before.free, 0U);
  EXPECT_EQ(before.cached, probe_bytes);
  {
    const View<char*, Exec> reused("reused", probe_bytes - 1000);
    EXPECT_EQ(granum::memory_use(Exec()).cached, 0U);
    EXPECT_EQ(granum::memory_use(Exec()).used, before.used + probe_bytes);
  }
  granum::trim_cache();
  EXPECT_EQ(granum::memory_use(Exec()).cached, 0U);
  granum::set_cache_limit(0);
  EXPECT_FALSE(caches<Exec>());
  granum::set_cache_limit(roomy);
}

TEST_EVERY_SPACE(Cache, LetsABlockGoThatIsNotAskedForAgain) {
  if (!caches<Exec>()) GTEST_SKIP() << "the cache is off under a sanitizer";
  constexpr std::size_t other_bytes = std::size_t{32} << 20;
  for (int round = 0; round < 1100; ++round)
    static_cast<void>(View<char*, Exec>(Kokkos::view_alloc("other", Kokkos::WithoutInitializing), other_bytes));
  EXPECT_EQ(granum::memory_use(Exec()).cached, other_bytes);
}

#ifdef TEST_VENDOR
TEST(Cache, KeepsNoManagedBlock) { EXPECT_FALSE(caches<Kokkos::SharedSpace>()); }
#endif

TEST_EVERY_SPACE(Cache, StaysWithinItsBound) {
  constexpr std::size_t limit = 8 << 20;
  granum::set_cache_limit(limit);
  Kokkos::fence();
  const std::size_t used = granum::memory_use(Exec()).used;
  std::mt19937 random(1);
  for (int round = 0; round < (granum::detail::is_checked ? 5 : 100); ++round) {
    const View<char*, Exec> view("view", (4 << 20) + random() % (2 << 20));
    ASSERT_LE(granum::memory_use(Exec()).cached, limit);
  }
  EXPECT_EQ(granum::memory_use(Exec()).used, used);
  granum::set_cache_limit(roomy);
}

TEST_EVERY_SPACE(Cache, AViewMayBeDroppedUnderItsKernel) {
  const auto instances = Kokkos::Experimental::partition_space(Exec(), 1, 1);
  constexpr int n = 1 << 16;
  const int reads = test::on_real_gpu<Exec> ? 20000 : 1;
  const View<int, Exec> wrong("wrong");
  {
    const View<int*, Exec> dropped("dropped", n);
    Kokkos::parallel_reduce(
        Kokkos::RangePolicy<Exec>(instances[0], 0, n),
        KOKKOS_LAMBDA(int i, int& count) {
          for (int read = 0; read < reads; ++read) count += Kokkos::atomic_load(&dropped(i));
        },
        wrong);
  }
  const View<int*, Exec> next(Kokkos::view_alloc("next", instances[1], Kokkos::WithoutInitializing), n);
  Kokkos::deep_copy(instances[1], next, 1);
  EXPECT_EQ(test::value_of(wrong), 0);
}

}  // namespace

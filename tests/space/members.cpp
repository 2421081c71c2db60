// The traits of spaces, their rarer members, and the topology.
#include "support/every_space.hpp"
#include "support/vendor.hpp"

namespace {

static_assert(std::is_same_v<Kokkos::is_space<const Kokkos::Serial>::memory_space, Kokkos::HostSpace> &&
              std::is_same_v<Kokkos::is_space<Kokkos::HostSpace>::execution_space, Kokkos::DefaultHostExecutionSpace>);
static_assert(!Kokkos::is_space<int>() && std::is_void_v<Kokkos::is_space<int>::execution_space>);
#ifdef TEST_VENDOR
static_assert(std::is_constructible_v<Kokkos::DefaultExecutionSpace, cudaStream_t, bool> &&
              !std::is_convertible_v<cudaStream_t, Kokkos::DefaultExecutionSpace>);
#endif

TEST(SpaceMembers, ScratchGivesEachThreadItsPiece) {
  alignas(8) char pool[64];
  const Kokkos::Serial::scratch_memory_space scratch(nullptr, 0, pool, sizeof pool);
  EXPECT_EQ(scratch.set_team_thread_mode(1, 4, 2).get_shmem(8), pool + 16);
  EXPECT_EQ(scratch.set_team_thread_mode(1, 1, 0).get_shmem(8), pool + 32);
}

TEST(SpaceMembers, SettingsTakeTheirValuesByValue) {
  Kokkos::InitializationSettings& (Kokkos::InitializationSettings::*set)(int) =
      &Kokkos::InitializationSettings::set_num_threads;
  EXPECT_EQ((Kokkos::InitializationSettings().*set)(3).get_num_threads(), 3);
}

TEST(Hwloc, KnowsOneCoreAndBindsNothing) {
  namespace hwloc = Kokkos::hwloc;
  EXPECT_FALSE(hwloc::available() || hwloc::bind_this_thread(hwloc::get_this_thread_coordinate()));
  EXPECT_EQ(hwloc::get_available_numa_count() * hwloc::get_available_cores_per_numa(), 1U);
  unsigned threads = 3;
  unsigned domains = 0;
  unsigned cores = 0;
  std::pair<unsigned, unsigned> places[3];
  EXPECT_EQ(hwloc::thread_mapping("pool", false, threads, domains, cores, places), 1U);
  EXPECT_EQ(domains * cores, 3U);
  EXPECT_EQ(places[2], std::make_pair(0U, 2U));
  domains = 2;
  EXPECT_THAT(test::thrown_by([&] { hwloc::thread_mapping("pool", false, threads, domains, cores, places); }),
              test::mentions("pool", "2 NUMA domains"));
}

}  // namespace

// The program's own threads: OpenMP regions around kernels, and kernels within kernels.
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>

#include <set>
#include <thread>

#include "support/team_shapes.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace {

namespace KE = Kokkos::Experimental;
using HostExec = Kokkos::DefaultHostExecutionSpace;

// The number of members that a league of six teams of `size` runs.
int members_in_teams_of(int size, const HostExec& exec = {}) {
  int members = 0;
  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<HostExec>(exec, 6, size),
      [](const test::Member<HostExec>& team, int& count) {
        team.team_barrier();
        ++count;
      },
      members);
  return members;
}

TEST(ProgramThreads, ASerialKernelLaunchesWholeTeams) {
  const int size = HostExec::concurrency();
  int members = 0;
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Serial>(0, 1), [&](int) { members = members_in_teams_of(size); });
  EXPECT_EQ(members, 6 * size);
}

TEST(ProgramThreads, APartRunsATeamAsLargeAsItsConcurrencySays) {
  const HostExec part = KE::partition_space(HostExec(), 1, 1)[1];
  EXPECT_EQ(members_in_teams_of(part.concurrency(), part), 6 * part.concurrency());
}

TEST(ProgramThreads, AnInstanceAndItsPartsNeverShareACopyOfAScatterView) {
  const Kokkos::View<long*, HostExec> bins("bins", 1);
  const auto scatter = KE::create_scatter_view<KE::ScatterSum, KE::ScatterDuplicated>(bins);
  const auto parts = KE::partition_space(HostExec(), 1, 1);
  // Serial instances have no workers to share, and all use the first copy.
  const bool has_workers = !std::is_same_v<HostExec, Kokkos::Serial>;
  {
    std::vector<std::jthread> threads;
    for (const HostExec& exec : {HostExec(), parts[0], parts[1]})
      threads.emplace_back([&, on = has_workers ? exec : HostExec()] {
        for (int round = 0; round < 50; ++round)
          Kokkos::parallel_for(Kokkos::RangePolicy<HostExec>(on, 0, 8), [&](int) {
            auto access = scatter.access();
            const long before = access(0).reference();
            std::this_thread::yield();
            access(0) += before == access(0).reference() ? 1 : 0;
          });
      });
  }
  KE::contribute(bins, scatter);
  EXPECT_EQ(bins(0), 3 * 50 * 8);
}

TEST(ProgramThreads, ASmallHostPoolNeverWaits) {
  const Kokkos::Random_XorShift64_Pool<Kokkos::Serial> serial(5, 1);
  EXPECT_EQ(serial.get_state().urand64(), serial.get_state().urand64());
  const Kokkos::Random_XorShift1024_Pool<HostExec> pool(5, 1);
  std::vector<std::uint64_t> drawn(HostExec::concurrency());
  Kokkos::parallel_for(Kokkos::RangePolicy<HostExec>(0, drawn.size()),
                       [&](int i) { drawn[i] = pool.get_state().urand64(); });
  EXPECT_EQ(std::set(drawn.begin(), drawn.end()).size(), drawn.size());
}

#ifdef KOKKOS_ENABLE_OPENMP
// Each thread of a region runs `task`: by itself, in a Serial kernel, or in an OpenMP one.
template <class Task>
void in_each_way(const Task& task) {
  for (int way = 0; way < 3; ++way) {
#pragma omp parallel
    {
      const auto own = [&, thread = omp_get_thread_num()](int) { task(thread); };
      if (way == 0) own(0);
      if (way == 1) Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Serial>(0, 1), own);
      if (way == 2) Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::OpenMP>(0, 1), own);
    }
  }
}

TEST(ProgramThreads, EachThreadOfARegionHasItsOwnTokenStateAndCopy) {
  const KE::UniqueToken<Kokkos::OpenMP> tokens;
  const KE::UniqueToken<Kokkos::OpenMP, KE::UniqueTokenScope::Global> global_tokens;
  const KE::UniqueToken<Kokkos::Serial> serial_tokens;
  const Kokkos::Random_XorShift64_Pool<Kokkos::OpenMP> pool(5);
  const Kokkos::View<long*, Kokkos::OpenMP> bins("bins", 4);
  const auto scatter = KE::create_scatter_view(bins);
  in_each_way([&](int thread) {
    EXPECT_EQ(tokens.acquire(), thread);
    EXPECT_EQ(global_tokens.acquire(), thread);
    EXPECT_EQ(serial_tokens.acquire(), 0);
    EXPECT_EQ(pool.get_state().urand64(), pool.get_state(thread).urand64());
    for (int i = 0; i < 40000; ++i) scatter.access()(i % 4) += 1;
  });
  KE::contribute(bins, scatter);
  EXPECT_EQ(bins(3), 3 * 10000 * Kokkos::OpenMP::concurrency());
}

TEST(ProgramThreads, OneThreadOfARegionLaunchesWholeTeams) {
  const int size = Kokkos::min(2, HostExec::concurrency());
  const int levels = omp_get_max_active_levels();
#pragma omp parallel
#pragma omp single
  {
    EXPECT_EQ(members_in_teams_of(size), 6 * size);
    EXPECT_EQ(omp_get_max_active_levels(), levels);
  }
}
#endif

}  // namespace

// Waits between the lanes of a wavefront, which Checked reports when it models an AMD GPU.
#include <Kokkos_Random.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "twins.hpp"

#ifdef GRANUM_LOCK_STEP
namespace {

using Wavefronts = Kokkos::TeamPolicy<>;
using Lane = Wavefronts::member_type;
constexpr int wavefront = 64;

TEST(CheckedAsAmd, HasItsLimits) {
  EXPECT_EQ(Wavefronts::vector_length_max(), wavefront);
  EXPECT_LE(Wavefronts::scratch_size_max(0), 64 << 10);
}

TEST_FINDING(SpinLockWithinAWavefront,
             "a thread waits for another of its own wavefront: View \"lock\".*lock_step.cpp:") {
  const Kokkos::View<int> lock("lock");
  const Kokkos::View<int> total("total");
  Kokkos::parallel_for(
      Wavefronts(2, 2 * wavefront), KOKKOS_LAMBDA(const Lane& team) {
        if (!buggy && team.team_rank() % wavefront != 0) return;
        while (Kokkos::atomic_compare_exchange(&lock(), 0, 1) != 0) {
        }
        Kokkos::memory_fence();
        ++total();
        Kokkos::memory_fence();
        Kokkos::atomic_store(&lock(), 0);
      });
}

TEST_FINDING(LockThatIsReadBeforeItIsTaken, "a thread waits for another of its own wavefront") {
  const Kokkos::View<int*> locks("locks", wavefront);
  Kokkos::parallel_for(
      Wavefronts(1, 2 * wavefront), KOKKOS_LAMBDA(const Lane& team) {
        int* const lock = &locks(buggy ? team.team_rank() / 2 : team.team_rank() % wavefront);
        while (Kokkos::atomic_load(lock) != 0 || Kokkos::atomic_fetch_or(lock, 1) != 0) {
        }
        Kokkos::atomic_and(lock, 0);
      });
}

TEST_FINDING(FlagFromTheSameWavefront, "a thread waits for another of its own wavefront: View \"flag\"") {
  const Kokkos::View<int> flag("flag");
  Kokkos::parallel_for(
      Wavefronts(1, 2 * wavefront), KOKKOS_LAMBDA(const Lane& team) {
        volatile int* const raised = &flag();
        if (team.team_rank() == 0) {
          while (*raised == 0) {
          }
        } else if (team.team_rank() == (buggy ? wavefront - 1 : wavefront)) {
          *raised = 1;
        }
      });
}

TEST(CheckedAsAmd, AcceptsLoopsThatNeedNoOtherLane) {
  constexpr int count = 10000;
  const Kokkos::View<int*> values("values", count);
  const Kokkos::View<int*> flags("flags", wavefront);
  int sum = 0;
  Kokkos::parallel_reduce(
      Wavefronts(1, wavefront),
      KOKKOS_LAMBDA(const Lane& team, int& part) {
        const int rank = team.team_rank();
        Kokkos::atomic_store(&flags(rank), 1);
        while (Kokkos::atomic_load(&flags((rank + 1) % wavefront)) == 0) {
        }
        if (rank == 0)
          for (int i = 0; i < count; ++i) part += Kokkos::atomic_load(&values(i)) <= 1 ? 1 : 0;
        else
          Kokkos::atomic_store(&values(rank), 1);
      },
      sum);
  EXPECT_EQ(sum, count);
}

TEST(CheckedAsAmd, OurOwnWaitsEndHoweverLittleThereIsToShare) {
  const Kokkos::Random_XorShift1024_Pool<> pool(1, 2);
  const Kokkos::Experimental::UniqueToken<> tokens[] = {Kokkos::Experimental::UniqueToken<>(wavefront),
                                                        Kokkos::Experimental::UniqueToken<>(3 * wavefront)};
  const Kokkos::View<int**> uses("uses", 2, 3 * wavefront);
  const Kokkos::UnorderedMap<int, int> map(16);
  int total = 0;
  Kokkos::parallel_reduce(
      2000,
      KOKKOS_LAMBDA(int i, int& inserted) {
        auto generator = pool.get_state();
        const int which = static_cast<int>(generator.urand(2));
        pool.free_state(generator);
        const int token = tokens[which].acquire();
        ++uses(which, token);
        tokens[which].release(token);
        inserted += map.insert(i % 3, i).success() ? 1 : 0;
      },
      total);
  EXPECT_EQ(total, 3);
  Kokkos::parallel_reduce(
      uses.size(), KOKKOS_LAMBDA(int i, int& sum) { sum += uses.data()[i]; }, total);
  EXPECT_EQ(total, 2000);
}

void take_one_of_four_tokens() {
  const Kokkos::Experimental::UniqueToken<> tokens(4);
  Kokkos::parallel_for(
      Wavefronts(1, wavefront), KOKKOS_LAMBDA(const Lane&) { tokens.release(tokens.acquire()); });
  Kokkos::fence();
}

TEST(CheckedDeathTest, AWavefrontNeedsATokenForEachLane) {
  EXPECT_DEATH(take_one_of_four_tokens(), "64 threads that run in lock step each need one of its 4 tokens");
}

}  // namespace
#endif

// Scratch memory of both levels, and unique tokens.
#include <numeric>

#include "support/team_shapes.hpp"

namespace {

using Kokkos::PerTeam;
using Kokkos::PerThread;
using Kokkos::TeamPolicy;
using Kokkos::View;
using test::Member;

template <class T, class Exec>
using Scratch = View<T, typename Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;

TEST_EVERY_SPACE(Scratch, TeamAndThreadPiecesDoNotOverlap) {
  using Bytes = Scratch<char*, Exec>;
  using Doubles = Scratch<double*, Exec>;
  for (const int level : {0, 1}) {
    for (auto shape : test::team_shapes<Exec>(300)) {
      shape.set_scratch_size(level, PerTeam(Bytes::shmem_size(3) + Doubles::shmem_size(50)),
                             PerThread(Bytes::shmem_size(5) + Doubles::shmem_size(2)));
      int wrong = -1;
      Kokkos::parallel_reduce(
          shape,
          KOKKOS_LAMBDA(const Member<Exec>& team, int& failures) {
            const Bytes odd(team.team_scratch(level), 3);
            const Bytes my_bytes(team.thread_scratch(level), 5);
            const Doubles shared(team.team_scratch(level), 50);
            const Doubles mine(team.thread_scratch(level), 2);
            Kokkos::single(PerTeam(team), [&] { odd(2) = 'o'; });
            Kokkos::single(PerThread(team), [&] {
              mine(0) = mine(1) = my_bytes(0) = my_bytes(4) = static_cast<char>(team.team_rank());
            });
            Kokkos::parallel_for(Kokkos::TeamVectorRange(team, 50), [&](int i) { shared(i) = team.league_rank() + i; });
            team.team_barrier();
            for (int i = 0; i < 50; ++i) failures += shared(i) != team.league_rank() + i;
            failures += odd(2) != 'o' || mine(0) != my_bytes(4) || mine(1) != my_bytes(0) ||
                        mine(0) != static_cast<char>(team.team_rank());
          },
          wrong);
      EXPECT_EQ(wrong, 0) << "level " << level << ", teams of " << shape.team_size();
    }
  }
}

// Writes all of its scratch and reads it back.
template <class Exec>
struct UseAll {
  KOKKOS_FUNCTION void operator()(const Member<Exec>& team, int& failures) const {
    auto* const words = static_cast<int*>(team.team_scratch(level).get_shmem(bytes));
    const int count = bytes / 4;
    failures += team.team_scratch(level).get_shmem(1) != nullptr;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int i) { words[i] = i ^ team.league_rank(); });
    team.team_barrier();
    int wrong = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, count),
        [&](int i, int& w) { w += words[count - 1 - i] != ((count - 1 - i) ^ team.league_rank()); }, wrong);
    failures += wrong;
  }
  int level;
  int bytes;
};

template <class Exec>
int use_all(int league, int level, int bytes) {
  int failures = -1;
  Kokkos::parallel_reduce("use all", TeamPolicy<Exec>(league, Kokkos::AUTO).set_scratch_size(level, PerTeam(bytes)),
                          UseAll<Exec>{level, bytes}, failures);
  return failures;
}

TEST_EVERY_SPACE(Scratch, TheReportedMaximumRunsAndTooMuchThrows) {
  EXPECT_EQ(use_all<Exec>(9, 0, TeamPolicy<Exec>::scratch_size_max(0)), 0);
  EXPECT_EQ(use_all<Exec>(9, 0, 60000), 0);
  EXPECT_EQ(use_all<Exec>(1, 1, TeamPolicy<Exec>::scratch_size_max(1) + 4), 0);
  EXPECT_THAT(test::thrown_by([] { use_all<Exec>(1, 0, 1 << 30); }),
              test::mentions("\"use all\"", "1073741824 bytes of level-0", "level 1"));
  EXPECT_THAT(test::thrown_by([] { use_all<Exec>(1, 1, -8); }), test::mentions("level-1"));
  EXPECT_EQ(use_all<Exec>(test::on_real_gpu<Exec> ? 1297 : 13, 1, 2150000), 0);
}

TEST_EVERY_SPACE(Scratch, AViewStartsAtAMultipleOfItsElementSize) {
  using Bytes = Scratch<char*, Exec>;
  using Triples = Scratch<Kokkos::Array<double, 3>*, Exec>;
  int misplaced = -1;
  Kokkos::parallel_reduce(
      TeamPolicy<Exec>(4, 1).set_scratch_size(0, PerTeam(Bytes::shmem_size(32) + Triples::shmem_size(5))),
      KOKKOS_LAMBDA(const Member<Exec>& team, int& count) {
        const Bytes before(team.team_scratch(0), 8 * team.league_rank());
        const auto address = reinterpret_cast<std::uintptr_t>(Triples(team.team_scratch(0), 5).data());
        count += before.data() == nullptr || address == 0 || address % 24 != 0;
      },
      misplaced);
  EXPECT_EQ(misplaced, 0);
}

template <class Exec>
struct AsksItself {
  std::size_t team_shmem_size(int team_size) const { return 16UL * team_size; }
  KOKKOS_FUNCTION void operator()(const Member<Exec>& team, int& served) const {
    served += team.team_rank() == 0 && team.team_shmem().get_shmem(16 * team.team_size()) != nullptr;
  }
};

TEST_EVERY_SPACE(Scratch, AFunctorMayAskForItsOwn) {
  int served = 0;
  Kokkos::parallel_reduce(TeamPolicy<Exec>(6, Kokkos::AUTO), AsksItself<Exec>(), served);
  EXPECT_EQ(served, 6);
}

template <class Exec, class Tokens>
void check_tokens(const Tokens& tokens) {
  const View<int*, Exec> uses("uses", tokens.size());
  constexpr int n = 20000;
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, n), KOKKOS_LAMBDA(int) {
        const int token = tokens.acquire();
        ++uses(token);
        tokens.release(token);
      });
  const auto host = test::on_host(uses);
  EXPECT_EQ(std::accumulate(host.data(), host.data() + host.size(), 0), n);
}

TEST_EVERY_SPACE(UniqueToken, NoTwoIterationsHoldTheSame) {
  using namespace Kokkos::Experimental;
  check_tokens<Exec>(UniqueToken<Exec>());
  check_tokens<Exec>(UniqueToken<Exec, UniqueTokenScope::Global>());
  check_tokens<Exec>(UniqueToken<Exec>(test::on_gpu<Exec> ? 500 : 2));
}

#ifdef KOKKOS_ENABLE_OPENMP
TEST(UniqueTokenDeathTest, AWorkerPastItsSizeStops) {
  const Kokkos::Experimental::UniqueToken<Kokkos::OpenMP> tokens;
  const Kokkos::OpenMP wider(tokens.size() + 1);
  EXPECT_DEATH(Kokkos::parallel_for(Kokkos::RangePolicy(wider, 0, 1000), [&](int) { tokens.acquire(); }),
               "is past its");
}
#endif

TEST_EVERY_SPACE(UniqueToken, ATeamHoldsOneTogether) {
  const Kokkos::Experimental::UniqueToken<Exec> tokens(4);
  const View<int*, Exec> holder("holder", 4);
  test::expect_in_every_team<Exec>(
      KOKKOS_LAMBDA(const Member<Exec>& team) {
        const Kokkos::Experimental::AcquireTeamUniqueToken<TeamPolicy<Exec>> token(tokens, team);
        Kokkos::single(PerTeam(team), [&] { holder(token.value()) = team.league_rank(); });
        team.team_barrier();
        return holder(token.value()) == team.league_rank();
      },
      20);
}

TEST_EVERY_SPACE(Scratch, ViewsFitInWhatSizeofAsksFor) {
  using Wide = Kokkos::Array<double, 25>;
  for (const int level : {0, 1}) {
    const int size = Kokkos::min(3, Exec::concurrency());
    const auto policy =
        TeamPolicy<Exec>(4, size).set_scratch_size(level, PerTeam(sizeof(char) + sizeof(double) + sizeof(Wide)),
                                                   Kokkos::PerThread(3 * sizeof(float) + sizeof(short)));
    int wrong = -1;
    Kokkos::parallel_reduce(
        policy,
        KOKKOS_LAMBDA(const Member<Exec>& team, int& count) {
          const Scratch<char*, Exec> letter(team.team_scratch(level), 1);
          const Scratch<float*, Exec> own(team.thread_scratch(level), 3);
          const Scratch<double*, Exec> number(team.team_scratch(level), 1);
          const Scratch<short*, Exec> small(team.thread_scratch(level), 1);
          const Scratch<Wide*, Exec> wide(team.team_scratch(level), 1);
          if (!letter.data() || !own.data() || !number.data() || !small.data() || !wide.data()) return void(++count);
          own(0) = own(2) = small(0) = static_cast<short>(team.team_rank());
          Kokkos::single(Kokkos::PerTeam(team), [&] { wide(0)[24] = wide(0)[0] = number(0) = letter(0) = 99; });
          team.team_barrier();
          count += own(0) != team.team_rank() || own(2) != small(0) || wide(0)[24] != 99 || number(0) != letter(0);
          count += Scratch<char*, Exec>(team.team_scratch(level), 1).data() != nullptr;
        },
        wrong);
    EXPECT_EQ(wrong, 0) << "level " << level;
  }
}

template <class Exec>
struct TellsTeamSize {
  KOKKOS_FUNCTION void operator()(const Member<Exec>& team) const { Kokkos::atomic_max(&size(), team.team_size()); }
  KOKKOS_FUNCTION void operator()(const Member<Exec>& team, int&) const { (*this)(team); }
  Kokkos::View<int, Exec> size{"size"};
};

TEST_EVERY_SPACE(Scratch, AutoIsTheRecommendedSizeWhateverTheLeague) {
  const TellsTeamSize<Exec> tell{};
  const std::pair<int, int> shapes[] = {{1, 0}, {8, 0}, {1, 20000}};
  for (const std::pair<int, int>& shape : shapes) {
    const int lanes = shape.first;
    const int bytes = shape.second;
    const auto teams = [=](int league) {
      return TeamPolicy<Exec>(league, Kokkos::AUTO, lanes).set_scratch_size(0, PerTeam(bytes));
    };
    for (const int league : {2, 3, 200, test::on_real_gpu<Exec> ? 100000 : 300}) {
      if (league > 3 && bytes > 0 && !test::on_real_gpu<Exec>) continue;
      Kokkos::deep_copy(tell.size, 0);
      Kokkos::parallel_for(teams(league), tell);
      EXPECT_EQ(test::value_of(tell.size), teams(1).team_size_recommended(tell, Kokkos::ParallelForTag()));
      Kokkos::deep_copy(tell.size, 0);
      int unused = 0;
      Kokkos::parallel_reduce(teams(league), tell, unused);
      EXPECT_EQ(test::value_of(tell.size), teams(1).team_size_recommended(tell, Kokkos::ParallelReduceTag()));
    }
  }
}

}  // namespace

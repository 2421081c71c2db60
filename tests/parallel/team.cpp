// Nested loops and team collectives.
#include "support/affine.hpp"
#include "support/team_shapes.hpp"

namespace {

using Kokkos::PerTeam;
using Kokkos::PerThread;
using Kokkos::TeamThreadRange;
using Kokkos::TeamVectorRange;
using Kokkos::ThreadVectorRange;
using Kokkos::View;
using test::Affine;
using test::expect_in_every_team;
using test::Member;

// EKAT's policy for an empty problem has a team size of 0.
TEST_EVERY_SPACE(Team, APolicyForNoWorkMayHaveZeros) {
  const auto count = KOKKOS_LAMBDA(const Member<Exec>&, int& teams) { ++teams; };
  const auto teams_of = [&](int league, int team, int lanes) {
    int teams = -1;
    Kokkos::parallel_reduce("count", Kokkos::TeamPolicy<Exec>(league, team, lanes), count, teams);
    return teams;
  };
  EXPECT_EQ(teams_of(0, 0, 0), 0);
  EXPECT_EQ(teams_of(3, 1, 0), 3);
  EXPECT_EQ(Kokkos::TeamPolicy<Exec>(3, 0).league_size(), 3);
  EXPECT_THAT(test::thrown_by([&] { teams_of(3, 0, 1); }), test::mentions("\"count\"", "3 teams of size 0"));
}

TEST_EVERY_SPACE(Team, NestedRangesVisitEachIndexOnce) {
  constexpr int league = 7;
  const View<int****, Exec> visits("visits", league, 37, 19, 3);
  for (const auto& shape : test::team_shapes<Exec>(league)) {
    Kokkos::deep_copy(visits, 0);
    Kokkos::parallel_for(
        shape, KOKKOS_LAMBDA(const Member<Exec>& team) {
          const auto visit = [&](int i, int j, int k) { Kokkos::atomic_inc(&visits(team.league_rank(), i, j, k)); };
          Kokkos::parallel_for(TeamThreadRange(team, -2, 35L), [&](long i) {
            Kokkos::parallel_for(ThreadVectorRange(team, 19U), [&](unsigned j) { visit(i + 2, j, 0); });
            Kokkos::parallel_for(Kokkos::ThreadVectorMDRange(team, 19, 2),
                                 [&](int j, int k) { visit(i + 2, j, k + 1); });
          });
          Kokkos::parallel_for(TeamVectorRange(team, 37 * 19 * 3),
                               [&](int n) { visit(n % 37, n / 37 % 19, n / 37 / 19); });
          Kokkos::parallel_for(Kokkos::TeamVectorMDRange(team, 37, 19, 3), visit);
          using Box = Kokkos::TeamThreadMDRange<Kokkos::Rank<3, Kokkos::Iterate::Right>, Member<Exec>>;
          Kokkos::parallel_for(Box(team, 37, 19, 3),
                               [&](int i, int j, int k) { Kokkos::single(PerThread(team), [&] { visit(i, j, k); }); });
          Kokkos::parallel_for(TeamThreadRange(team, 5, 2), [&](int) { visit(0, 0, 0); });
        });
    EXPECT_EQ(test::count_failures<Exec>(
                  visits.size(), KOKKOS_LAMBDA(long n) { return visits.data()[n] == 4; }),
              0);
  }
}

TEST_EVERY_SPACE(Team, EqualRangesGiveAnIndexToTheSameThread) {
  const View<int**, Exec> owner("owner", 5, 301);
  expect_in_every_team<Exec>(KOKKOS_LAMBDA(const Member<Exec>& team) {
    bool same = true;
    int sum = 0;
    const auto check = [&](int i) { same &= owner(team.league_rank(), i) == team.team_rank(); };
    Kokkos::parallel_for(TeamVectorRange(team, 301), [&](int i) { owner(team.league_rank(), i) = team.team_rank(); });
    Kokkos::parallel_reduce(
        TeamVectorRange(team, 301), [&](int i, int&) { check(i); }, sum);
    Kokkos::parallel_scan(TeamVectorRange(team, 301), [&](int i, int&, bool) { check(i); });
    return same;
  });
}

template <int N>
struct Sums {
  KOKKOS_FUNCTION void operator+=(const Sums& other) {
    for (int k = 0; k < N; ++k) part[k] += other.part[k];
  }
  long part[N] = {};
};

template <class Exec, int N>
void check_struct_reductions() {
  expect_in_every_team<Exec>(KOKKOS_LAMBDA(const Member<Exec>& team) {
    Sums<N> first;
    Sums<N> second;
    Kokkos::parallel_reduce(
        TeamThreadRange(team, 100), [&](int i, Sums<N>& s) { s.part[N - 1] += i; }, first);
    Kokkos::parallel_reduce(
        TeamVectorRange(team, 200), [&](int i, Sums<N>& s) { s.part[0] += i; }, second);
    return first.part[N - 1] == 4950 && first.part[0] == 0 && second.part[0] == 19900;
  });
}

TEST_EVERY_SPACE(Team, StructReductionsBackToBack) {
  check_struct_reductions<Exec, 3>();
  check_struct_reductions<Exec, 150>();
}

TEST_EVERY_SPACE(Team, NestedReductionsReachEveryLane) {
  expect_in_every_team<Exec>(KOKKOS_LAMBDA(const Member<Exec>& team) {
    long total = -1;
    short greatest = 0;
    Kokkos::parallel_reduce(
        TeamThreadRange(team, 20),
        [&](int i, long& sum, short& most) {
          int row = -1;
          Kokkos::parallel_reduce(
              ThreadVectorRange(team, i), [&](int j, int& s) { s += j; }, row);
          sum += row;
          most = Kokkos::max(most, static_cast<short>(-1 - row));
        },
        total, Kokkos::Max<short>(greatest));
    int cells = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorMDRange(team, 3, 4, 5, 6), [&](int, int, int, int l, int& s) { s += l; }, cells);
    bool none = true;
    Kokkos::parallel_reduce(
        TeamVectorRange(team, 0), [&](int, bool& b) { b = true; }, Kokkos::LOr<bool>(none));
    return total == 1140 && greatest == -1 && cells == 900 && !none;
  });
}

template <class Range>
KOKKOS_FUNCTION bool scans_in_order(const Range& range, int n) {
  const auto up_to = [](int end) {
    Affine map;
    for (int i = 3; i < end; ++i) map += Affine::number(i);
    return map;
  };
  bool right = true;
  Affine total = Affine::number(0);
  Kokkos::parallel_scan(
      range,
      [&](int i, Affine& running, bool final) {
        if (final) right &= running == up_to(i);
        running += Affine::number(i);
      },
      total);
  return right && total == up_to(n);
}

TEST_EVERY_SPACE(Team, NestedScansKeepTheOrder) {
  expect_in_every_team<Exec>(
      KOKKOS_LAMBDA(const Member<Exec>& team) {
        bool right = true;
        for (int n = 3; n < 700; n = 3 * n - 5) {
          right &= scans_in_order(TeamThreadRange(team, 3, n), n);
          right &= scans_in_order(TeamVectorRange(team, 3, n), n);
          if (n < 100) right &= scans_in_order(ThreadVectorRange(team, 3, n), n);
        }
        long product = 0;
        Kokkos::parallel_scan(
            ThreadVectorRange(team, 1, 11), [&](int i, long& p, bool) { p *= i; }, Kokkos::Prod<long>(product));
        return right && product == 3628800;
      },
      2);
}

TEST_EVERY_SPACE(Team, AllSeeWhatAScanWroteLast) {
  constexpr int league = 50;
  const View<int**, Exec> last("last", league, 2);
  for (const auto& shape : test::team_shapes<Exec>(league)) {
    Kokkos::deep_copy(last, 0);
    int stale = 0;
    Kokkos::parallel_reduce(
        shape,
        KOKKOS_LAMBDA(const Member<Exec>& team, int& part) {
          const auto check = [&](const auto& range, int n, int& place) {
            Kokkos::parallel_scan(range, [&](int i, int& count, bool is_final) {
              ++count;
              if (is_final && i == n - 1) place = count;
            });
            part += place != n;
          };
          const int n = 2 * team.team_size();
          check(TeamThreadRange(team, n), n, last(team.league_rank(), 0));
          check(TeamVectorRange(team, n), n, last(team.league_rank(), 1));
        },
        stale);
    EXPECT_EQ(stale, 0);
  }
}

TEST_EVERY_SPACE(Team, BroadcastsReduceAndScan) {
  expect_in_every_team<Exec>(KOKKOS_LAMBDA(const Member<Exec>& team) {
    const int rank = team.team_rank();
    const int last = team.team_size() - 1;
    int from_last = rank;
    team.team_broadcast([](int& v) { v *= 2; }, from_last, last);
    double once = 0;
    Kokkos::single(
        PerTeam(team), [&](double& v) { v = 1.5 + rank; }, once);
    char per_thread = 0;
    Kokkos::single(
        PerThread(team), [&](char& v) { v = static_cast<char>(rank); }, per_thread);
    int sum = rank;
    team.team_reduce(Kokkos::Sum<int>(sum));
    return team.team_scan(rank + 1) == rank * (rank + 1) / 2 && from_last == 2 * last && once == 1.5 &&
           per_thread == static_cast<char>(rank) && sum == last * (last + 1) / 2;
  });
}

TEST_EVERY_SPACE(Team, ScanWithACounterClaimsDistinctPlaces) {
  const int size = std::min(Exec::concurrency(), 10);
  const View<int, Exec> next("next");
  const View<int*, Exec> claims("claims", 50 * size);
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;
  Kokkos::parallel_for(
      Policy(50, size).set_chunk_size(3),
      KOKKOS_LAMBDA(const Member<Exec>& team) { ++claims(team.team_scan(1, next.data())); });
  EXPECT_EQ(test::count_failures<Exec>(
                claims.size(), KOKKOS_LAMBDA(long n) { return claims(n) == 1; }),
            0);
}

TEST_EVERY_SPACE(Team, TheLargestSizeRunsAndALargerOneThrows) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  const View<int, Exec> members("members");
  const auto loop = KOKKOS_LAMBDA(const Member<Exec>& team) {
    Kokkos::single(PerThread(team), [&] { Kokkos::atomic_inc(&members()); });
  };
  const auto count = KOKKOS_LAMBDA(const Member<Exec>&, int& n) { ++n; };
  const int largest = Policy(1, 1, 4).team_size_max(loop, Kokkos::ParallelForTag());
  EXPECT_LE(Policy(1, 1, 4).team_size_recommended(loop, Kokkos::ParallelForTag()), largest);
  EXPECT_THAT(test::thrown_by([&] { Kokkos::parallel_for("crowd", Policy(3, largest + 1, 4), loop); }),
              test::mentions("\"crowd\"", "a team of " + std::to_string(largest + 1), "team_size_max"));
  Kokkos::parallel_for(Policy(3, largest, 4), loop);
  EXPECT_EQ(test::value_of(members), 3 * largest);

  const int largest_reducing = Policy(1, 1).team_size_max(count, Kokkos::ParallelReduceTag());
  int total = 0;
  Kokkos::parallel_reduce(Policy(3, largest_reducing), count, total);
  EXPECT_EQ(total, 3 * largest_reducing);
}

TEST_EVERY_SPACE(Team, AutoIsNeverMoreThanTheRecommendedSize) {
  const View<int, Exec> loop_size("loop_size");
  const auto loop = KOKKOS_LAMBDA(const Member<Exec>& team) {
    if (team.league_rank() == 0) Kokkos::single(PerTeam(team), [&] { loop_size() = team.team_size(); });
  };
  const auto count = KOKKOS_LAMBDA(const Member<Exec>& team, int& members) { members += team.league_rank() == 0; };
  for (const int league : {1, 2, 3, 200, 300, test::on_real_gpu<Exec> ? 100000 : 301})
    for (const int scratch : {0, 600}) {
      SCOPED_TRACE(testing::Message() << league << " teams, " << scratch << " bytes a thread");
      const auto policy = Kokkos::TeamPolicy<Exec>(league, Kokkos::AUTO).set_scratch_size(0, PerThread(scratch));
      Kokkos::parallel_for(policy, loop);
      EXPECT_LE(test::value_of(loop_size), policy.team_size_recommended(loop, Kokkos::ParallelForTag()));
      int members = 0;
      Kokkos::parallel_reduce(policy, count, members);
      EXPECT_GE(members, 1);
      EXPECT_LE(members, policy.team_size_recommended(count, Kokkos::ParallelReduceTag()));
    }
}

// Programs size an array by the one and launch with the other.
TEST_EVERY_SPACE(Team, ALightReductionTakesAsLargeATeamAsALoop) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  const auto loop = KOKKOS_LAMBDA(const Member<Exec>&){};
  const auto highest = KOKKOS_LAMBDA(const Member<Exec>& team, long& rank) {
    if (team.team_rank() > rank) rank = team.team_rank();
  };
  long rank = 0;
  const Kokkos::Max<long> reducer(rank);
  const int largest = Policy(1, 1).team_size_max(loop, Kokkos::ParallelForTag());
  EXPECT_EQ(Policy(1, 1).team_size_max(highest, Kokkos::ParallelReduceTag()), largest);
  EXPECT_EQ(Policy(1, 1).team_size_max(highest, reducer, Kokkos::ParallelReduceTag()), largest);
  Kokkos::parallel_reduce(Policy(3, largest), highest, reducer);
  EXPECT_EQ(rank, largest - 1);
}

TEST_EVERY_SPACE(Team, TheLargestSizeRunsWithAReducerThatWasNotNamed) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  using Found = Kokkos::MaxLoc<int, int>::value_type;
  const auto highest = KOKKOS_LAMBDA(const Member<Exec>& team, Found& found) {
    if (team.team_rank() > found.val) found = {team.team_rank(), team.league_size()};
  };
  const int largest = Policy(1, 1).team_size_max(highest, Kokkos::ParallelReduceTag());
  Found found;
  Kokkos::parallel_reduce(Policy(3, largest), highest, Kokkos::MaxLoc<int, int>(found));
  EXPECT_EQ(found.val, largest - 1);
}

}  // namespace

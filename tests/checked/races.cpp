// Findings about threads: races and divergent barriers, the idioms that look like them, and the settings.
#include <algorithm>
#include <cstring>

#include "twins.hpp"

namespace {

using namespace test;
using Kokkos::parallel_for;
using Kokkos::PerTeam;
using Kokkos::View;

TEST_FINDING(
    HistogramWithoutAtomics,
    "data race between iterations: View \"bins\" at index \\([0-2]\\).*\"count\", iteration [0-9]+, reads it at "
    ".*races.cpp:[0-9]+.*\"count\", iteration [0-9]+, wrote it at .*races.cpp:") {
  const Ints bins("bins", 3);
  parallel_for(
      "count", 100, KOKKOS_LAMBDA(int i) { buggy ? void(++bins(i % 3)) : Kokkos::atomic_inc(&bins(i % 3)); });
}

TEST_FINDING(StencilInPlace, "data race between iterations: View \"now\".*iteration \\([0-9]+, [0-9]+\\)") {
  const View<double**> now("now", 600, 600);
  const View<double**> next = buggy ? now : View<double**>("next", 600, 600);
  parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({1, 1}, {599, 599}),
      KOKKOS_LAMBDA(int i, int j) { next(i, j) = now(i - 1, j) + now(i, j + 1); });
}

TEST_FINDING(FillsThatPartlyOverlap, "data race between iterations: View \"row\" at index \\([6-9]\\)") {
  const Ints row("row", 16);
  Kokkos::deep_copy(row, 7);
  parallel_for(
      2, KOKKOS_LAMBDA(int i) { std::memset(&row(6 * i), buggy ? i : 0, 10 * sizeof(int)); });
}

TEST_FINDING(StoresOfDifferentValues, "data race between iterations: View \"flag\"\n.*writes it.*wrote it") {
  const View<int> flag("flag");
  parallel_for(
      100, KOKKOS_LAMBDA(int i) { flag() = buggy && i == 40 ? 2 : 1; });
}

TEST_FINDING(OverlappingBytes, "data race between iterations: View \"bytes\"") {
  const View<char*> bytes("bytes", 101);
  parallel_for(
      100, KOKKOS_LAMBDA(int i) { bytes(buggy && i == 7 ? 8 : i) += 1; });
}

TEST_FINDING(StructsCopiedWhole, "data race between iterations: View \"bodies\"") {
  struct Body {
    double place[5];
    char kind;
  };
  const View<Body*> bodies("bodies", 20);
  parallel_for(
      10, KOKKOS_LAMBDA(int i) { bodies(i) = bodies(buggy ? i + 1 : i + 10); });
}

TEST_FINDING(PlainStoreAmongAtomics, "data race between iterations: View \"total\"") {
  const View<double> total("total");
  parallel_for(
      50, KOKKOS_LAMBDA(int i) {
        if (buggy && i == 0) total() = 0;
        Kokkos::atomic_add(&total(), 1.0);
      });
}

// In lock step, the lock itself is a bug.
#ifndef GRANUM_LOCK_STEP
TEST_FINDING(UpdateOutsideTheLock, "data race between iterations: View \"guarded\"") {
  const View<int> lock("lock");
  const View<int> guarded("guarded");
  parallel_for(
      300, KOKKOS_LAMBDA(int i) {
        while (Kokkos::atomic_compare_exchange(&lock(), 0, 1) != 0) {
        }
        if (!buggy) ++guarded();
        Kokkos::memory_fence();
        if (i % 2 == 0)
          Kokkos::atomic_store(&lock(), 0);
        else
          lock() = 0;
        if (buggy) ++guarded();
      });
  EXPECT_EQ(value_of(guarded), 300);
}
#endif

TEST_FINDING(ScanShiftsInPlace, "data race between iterations: View \"counts\"") {
  const Ints counts("counts", 3001);
  Kokkos::deep_copy(counts, 1);
  Kokkos::parallel_scan(
      3000, KOKKOS_LAMBDA(int i, int& sum, bool final) {
        sum += counts(i);
        if (final) counts(buggy ? i + 1 : i) = sum;
      });
}

TEST_FINDING(TeamsShareAnElement, "data race between teams: View \"total\".*team [0-9]+, thread 0") {
  const View<int> total("total");
  int teams = 0;
  // In a reduction, teams take turns in the same block.
  Kokkos::parallel_reduce(
      Teams(2000, 2),
      KOKKOS_LAMBDA(const Team& team, int&) {
        team.team_barrier();
        if (team.league_rank() % 256 == 0)
          Kokkos::single(PerTeam(team), [&] { buggy ? void(++total()) : Kokkos::atomic_inc(&total()); });
      },
      teams);
}

TEST_FINDING(ScratchWithoutBarrier, "data race between the threads of a team: level-0 scratch at byte") {
  const Ints out("out", 8);
  parallel_for(
      Teams(1, 8).set_scratch_size(0, PerTeam(64)), KOKKOS_LAMBDA(const Team& team) {
        const ScratchInts scratch(team.team_scratch(0), 8);
        scratch(team.team_rank()) = 0;
        team.team_barrier();
        scratch(team.team_rank()) = team.team_rank();
        if (!buggy) team.team_barrier();
        out(team.team_rank()) = scratch(7 - team.team_rank());
      });
}

TEST_FINDING(SumReadBeforeTheBarrier, "data race between the threads of a team: level-0 scratch") {
  const View<int> total("total");
  parallel_for(
      Teams(4, 8).set_scratch_size(0, PerTeam(64)), KOKKOS_LAMBDA(const Team& team) {
        const ScratchInts bins(team.team_scratch(0), 8);
        bins(team.team_rank()) = 0;
        team.team_barrier();
        Kokkos::atomic_inc(&bins(team.team_rank() / 2));
        if (!buggy) team.team_barrier();
        Kokkos::atomic_add(&total(), bins(team.team_rank()));
      });
}

TEST_FINDING(ThreadsWithoutSingle, "data race between the threads of a team: View \"rows\" at index \\([0-3]\\)") {
  const Ints rows("rows", 4);
  parallel_for(
      Teams(4, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        int sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, 10), [](int i, int& s) { s += i; }, sum);
        int& row = rows(team.league_rank());
        row = buggy ? row + sum : sum;
      });
}

TEST_FINDING(LanesWithoutSingle, "data race between the vector lanes of a thread: View \"cells\".*lane [0-3]") {
  const View<int**> cells("cells", 3, 4);
  parallel_for(
      Teams(1, 3, 4), KOKKOS_LAMBDA(const Team& team) {
        const int i = team.team_rank();
        // Outside a vector loop a thread's lanes act as one, so this read comes before the loop's writes.
        const int first = cells(i, 0);
        parallel_for(Kokkos::ThreadVectorRange(team, 4), [&](int j) { cells(i, j) = first + j; });
        const auto add = [&] { cells(i, 1) += cells(i, 3); };
        buggy ? add() : Kokkos::single(Kokkos::PerThread(team), add);
      });
}

TEST_FINDING(
    BarrierInABranch,
    "a barrier or collective that only part of a team reaches.*\"split\", team 0, thread 0, waits, with 2 more") {
  parallel_for(
      "split", Teams(1, 8), KOKKOS_LAMBDA(const Team& team) {
        if (!buggy || team.team_rank() < 3) team.team_barrier();
      });
}

TEST_FINDING(CollectiveInAnUnevenLoop, "a .*collective that only part of a") {
  int total = 0;
  Kokkos::parallel_reduce(
      Teams(2, 4),
      KOKKOS_LAMBDA(const Team& team, int& sum) {
        parallel_for(Kokkos::TeamThreadRange(team, buggy ? 6 : 8), [&](int) { sum += team.team_scan(1); });
      },
      total);
}

TEST_FINDING(VectorLoopInsideSingle, "a vector loop, single or collective that only part of a thread's lanes reach") {
  const Ints line("line", 8);
  parallel_for(
      Teams(1, 1, 8), KOKKOS_LAMBDA(const Team& team) {
        const auto loop = [&] { parallel_for(Kokkos::ThreadVectorRange(team, 8), [&](int i) { line(i) = i; }); };
        buggy ? Kokkos::single(PerTeam(team), loop) : loop();
      });
}

TEST(Checked, TheLastTeamToArriveMayReadTheOthers) {
  const Ints parts("parts", 5 * 4);
  const View<int> arrived("arrived");
  const View<int> total("total");
  parallel_for(
      Teams(5, 4), KOKKOS_LAMBDA(const Team& team) {
        parts(team.league_rank() * 4 + team.team_rank()) = 1;
        team.team_barrier();
        bool last = false;
        Kokkos::single(
            PerTeam(team),
            [&](bool& is_last) {
              Kokkos::memory_fence();
              is_last = Kokkos::atomic_fetch_inc(&arrived()) == 4;
            },
            last);
        if (last)
          parallel_for(Kokkos::TeamThreadRange(team, 20), [&](int i) { Kokkos::atomic_add(&total(), parts(i)); });
      });
  EXPECT_EQ(value_of(total), 20);
}

TEST(Checked, APlainLookAtARunningMaximumIsNoRace) {
  const View<int> most("most");
  parallel_for(
      500, KOKKOS_LAMBDA(int i) {
        if (i > most()) Kokkos::atomic_max(&most(), i);
      });
  EXPECT_EQ(value_of(most), 499);
}

void race_twice() {
  for (const char* label : {"first", "second", "first"}) {
    const View<int> sum(label);
    parallel_for(
        "add", 1000, KOKKOS_LAMBDA(int i) { sum() += i; });
  }
  std::exit(EXIT_SUCCESS);
}

void print_first_iteration() {
  const View<int> first("first");
  parallel_for(
      1000, KOKKOS_LAMBDA(int i) { Kokkos::atomic_compare_exchange(&first(), 0, i + 1); });
  std::fprintf(stderr, "%d", value_of(first));
  std::exit(EXIT_SUCCESS);
}

TEST(CheckedDeathTest, GoesOnAndListsEachFindingOnce) {
  const Setting setting("GRANUM_CHECKED_CONTINUE", "yes");
  EXPECT_EXIT(race_twice(), testing::ExitedWithCode(EXIT_FAILURE),
              "\"first\".*\"second\".*granum: 2 distinct findings\n$");
}

TEST(CheckedDeathTest, SuppressesByLabel) {
  for (const char* labels : {"first; sec*", "add"}) {
    const Setting setting("GRANUM_CHECKED_SUPPRESS", labels);
    EXPECT_EXIT(race_twice(), testing::ExitedWithCode(EXIT_SUCCESS), "^$");
  }
  const Setting setting("GRANUM_CHECKED_SUPPRESS", "first;sec");
  EXPECT_EXIT(race_twice(), testing::ExitedWithCode(EXIT_FAILURE),
              "^granum: data race between iterations: View \"second\"");
}

// Matches any text, and keeps it.
MATCHER_P(IsKeptIn, texts, "") {
  texts->push_back(arg);
  return true;
}

TEST(CheckedDeathTest, TheSeedSetsTheSchedule) {
  std::vector<std::string> firsts;
  for (const char* seed : {"1", "2", "1"}) {
    const Setting setting("GRANUM_CHECKED_SEED", seed);
    EXPECT_EXIT(print_first_iteration(), testing::ExitedWithCode(EXIT_SUCCESS), IsKeptIn(&firsts));
  }
  EXPECT_TRUE(firsts[0] != firsts[1] && firsts[0] == firsts[2]);
  const Setting setting("GRANUM_CHECKED_SEED", "often");
  EXPECT_DEATH(print_first_iteration(), "GRANUM_CHECKED_SEED=\"often\" needs a whole number");
}

TEST_FINDING(RaceOnASmallLambdasScalar, "data race between iterations: View \"total\"") {
  const Kokkos::View<int> total("total");
  Kokkos::parallel_for(
      buggy ? 100 : 1, KOKKOS_LAMBDA(int) { total() += 1; });
}

TEST_FINDING(RaceThroughAPointerAlone, "data race between iterations: View \"line\" at index \\(0\\)") {
  const Ints line("line", 100);
  int* const data = line.data();
  Kokkos::parallel_for(
      buggy ? 100 : 1, KOKKOS_LAMBDA(int i) { data[0] += i; });
}

TEST_FINDING(RaceBetweenTwoMemsets, "data race between iterations: View \"line\"") {
  const Ints line("line", 100);
  int* const data = line.data();
  Kokkos::parallel_for(
      2, KOKKOS_LAMBDA(int i) {
        int own[25];
        std::memset(own, i, sizeof own);
        std::memcpy(data + (buggy ? 24 : 25) * i, own, sizeof own);
      });
}

TEST_FINDING(RaceBetweenTwoStdCopies, "data race between iterations: View \"line\"") {
  const Ints line("line", 100);
  int* const data = line.data();
  Kokkos::parallel_for(
      2, KOKKOS_LAMBDA(int i) {
        const int own[7] = {i, i, i, i, i, i, i};
        std::copy(own, own + 7, data + (buggy ? 6 : 7) * i);
      });
}

// There are so many iterations that the shadow cells and segments of the first are compressed before the last runs.
TEST_FINDING(RaceAmongManyBytes,
             "data race between iterations: View \"flags\" at index \\(77\\).*iteration (77|1500000),.*iteration "
             "(77|1500000),") {
  constexpr int n = 3'000'000;
  const Kokkos::View<char*> flags("flags", n);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) { flags(buggy && i == n / 2 ? 77 : i) += 1; });
}

}  // namespace

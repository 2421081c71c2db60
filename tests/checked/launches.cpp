// Findings about teams, alignment, borrowed resources, graphs and crashes.
#include <Kokkos_Graph.hpp>
#include <Kokkos_Random.hpp>

#include <cstring>

#include "twins.hpp"

namespace {

using namespace test;
using Kokkos::parallel_for;
using Kokkos::PerTeam;
using Kokkos::single;
using Kokkos::TeamThreadRange;
using Kokkos::View;

TEST_FINDING(
    LocalSummedInATeamLoop,
    "a local variable that a nested loop changes.*launches.cpp:.*changed each thread's copy at .*launches.cpp:") {
  const Ints total("total", 2);
  parallel_for(
      Teams(2, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        int sum = 0;
        parallel_for(TeamThreadRange(team, 100), [&](int) { sum += 1; });
        if (!buggy) team.team_reduce(Kokkos::Sum<int>(sum));
        if (team.team_rank() == 0) total(team.league_rank()) = sum;
      });
  EXPECT_EQ(on_host(total)(1), 100);
}

TEST_FINDING(FlagSetInAVectorLoop, "a local variable that a nested loop changes") {
  const Ints found("found", 4);
  parallel_for(
      Teams(1, 2, 8), KOKKOS_LAMBDA(const Team& team) {
        parallel_for(TeamThreadRange(team, 4), [&](int row) {
          int has_five = 0;
          const Kokkos::LOr<int> any(has_five);
          if (buggy)
            parallel_for(Kokkos::ThreadVectorRange(team, 8), [&](int i) {
              if (i == 5) has_five = 1;
            });
          else
            Kokkos::parallel_reduce(
                Kokkos::ThreadVectorRange(team, 8), [](int i, int& mine) { mine |= i == 5; }, any);
          single(Kokkos::PerThread(team), [&] { found(row) = has_five; });
        });
      });
  EXPECT_EQ(on_host(found)(3), 1);
}

TEST(Checked, EachThreadMayUseItsOwnLocals) {
  const Ints out("out", 2);
  parallel_for(
      Teams(1, 8), KOKKOS_LAMBDA(const Team& team) {
        int best = -1, where = 0, count = 0, term = 0;
        parallel_for(TeamThreadRange(team, 64), [&](int i) {
          term = i == 8 ? 100 : i;
          if (term > best) best = term, where = i;
          ++count;
        });
        int teams_best = best;
        team.team_reduce(Kokkos::Max<int>(teams_best));
        if (best == teams_best) out(0) = where;
        Kokkos::atomic_add(&out(1), count);
        single(PerTeam(team), [&] {
          term = 1;
          Kokkos::atomic_add(&out(1), term);
        });
      });
  EXPECT_EQ(on_host(out)(0) + on_host(out)(1), 8 + 65);
}

TEST_FINDING(ScratchIsTooSmall, "access through a null pointer or a View that has no memory.*team 0.*launches.cpp:") {
  parallel_for(
      Teams(1, 8).set_scratch_size(0, PerTeam(ScratchInts::shmem_size(buggy ? 1 : 8))),
      KOKKOS_LAMBDA(const Team& team) { ScratchInts(team.team_scratch(0), 8)(team.team_rank()) = 1; });
}

TEST(Checked, ARefusedLaunchNamesItsLine) {
  EXPECT_THAT(thrown_by([] { parallel_for(Teams(1, 64, 32), KOKKOS_LAMBDA(const Team&){}); }),
              mentions("1024", "launches.cpp:"));
}

TEST_FINDING(DoubleAfterAnInt,
             "misaligned access: View \"buffer\" at byte 4 .*writes 8 bytes there at .*launches.cpp:") {
  const View<char*> buffer("buffer", 12);
  parallel_for(
      1, KOKKOS_LAMBDA(int) {
        const double value = 1;
        if (buggy) *reinterpret_cast<double*>(&buffer(4)) = value;
        std::memcpy(&buffer(4), &value, sizeof value);
      });
}

TEST_FINDING(ComplexNumbersInScratch, "misaligned access: level-0 scratch at byte 8 ") {
  using Complex = Kokkos::complex<double>;
  parallel_for(
      Teams(1, 1).set_scratch_size(0, PerTeam(64)), KOKKOS_LAMBDA(const Team& team) {
        char* const bytes = static_cast<char*>(team.team_shmem().get_shmem(64));
        View<Complex*>(reinterpret_cast<Complex*>(bytes + (buggy ? 8 : 16)), 2)(1) = 1;
      });
}

TEST_FINDING(EarlyReturnKeepsAState, "a random state that is never returned.*\"draw\" takes it at .*launches.cpp:") {
  const Kokkos::Random_XorShift64_Pool<> pool(5);
  parallel_for(
      "draw", 100, KOKKOS_LAMBDA(int i) {
        const auto state = pool.get_state();
        if (buggy && i == 50) return;
        pool.free_state(state);
      });
}

TEST_FINDING(TokenIsKept, "a token that is never returned.*\"take\" takes it at .*launches.cpp:") {
  const Kokkos::Experimental::UniqueToken<> tokens(4);
  const Ints held("held", 2);
  parallel_for(
      "take", 2, KOKKOS_LAMBDA(int i) { held(i) = tokens.acquire(); });
  parallel_for(
      buggy ? 1 : 2, KOKKOS_LAMBDA(int i) { tokens.release(held(i)); });
}

TEST_FINDING(NodeLacksADependency,
             "missing dependency between two nodes of a graph: View \"right\".*\"add\".*\"right\"") {
  const Ints left("left", 4), right("right", 4), sum("sum", 4);
  const auto graph = Kokkos::Experimental::create_graph([&](const auto& root) {
    const auto first = root.then_parallel_for(
        "left", 4, KOKKOS_LAMBDA(int i) { left(i) += 1; });
    const auto second = root.then_parallel_for(
        "right", 4, KOKKOS_LAMBDA(int i) { right(i) += 2; });
    const auto add = KOKKOS_LAMBDA(int i) { sum(i) = left(i) + right(i); };
    if (buggy)
      first.then_parallel_for("add", 4, add);
    else
      Kokkos::Experimental::when_all(first, second).then_parallel_for("add", 4, add);
  });
  Kokkos::deep_copy(granum::Checked(), left, 1);
  graph.submit();
  graph.submit();
  EXPECT_EQ(on_host(sum)(0), 7);
}

TEST_FINDING(KernelAssertsFalsely, "a kernel ends the program.*iteration 2, aborts at .*launches.cpp:") {
  parallel_for(
      3, KOKKOS_LAMBDA(int i) {
        if (buggy && i == 2) std::abort();
      });
}

[[gnu::noinline]] KOKKOS_FUNCTION int depth_of(const volatile int* outer, int levels) {
  const volatile int here = *outer + 1;
  return levels == 0 ? here : depth_of(&here, levels - 1);
}

TEST_FINDING(KernelOverflowsItsStack, "a kernel ends the program.*Segmentation fault.*launches.cpp:") {
  const Ints depth("depth", 1);
  parallel_for(
      1, KOKKOS_LAMBDA(int) {
        const int none = 0;
        depth(0) = depth_of(&none, buggy ? 1 << 20 : 10);
      });
}

// g++ 11 cannot clear the padding of a local.
#if defined(__clang__) || __GNUC__ >= 12
struct Padded {
  char tag;
  double value;
};

[[gnu::noinline]] KOKKOS_FUNCTION void soil_stack(int seed) {
  volatile char bytes[512];
  for (volatile char& byte : bytes) byte = static_cast<char>(seed);
}
[[gnu::noinline]] KOKKOS_FUNCTION void fill(Padded& padded, double value) {
  padded.tag = 1;
  padded.value = value;
}
[[gnu::noinline]] KOKKOS_FUNCTION void store(Padded& to, double value) {
  Padded padded;
  fill(padded, value);
  to = padded;
}

TEST_FINDING(StoresOfStructsWithPadding, "data race between iterations") {
  const View<Padded> padded("padded");
  parallel_for(
      8, KOKKOS_LAMBDA(int i) {
        soil_stack(i);
        store(padded(), buggy ? i : 1);
      });
}
#endif

TEST_FINDING(MirrorIsReadBeforeItsCopyEnds,
             "missing fence: View \"mirror\" at index \\(7\\).*began to write it at .*launches.cpp:") {
  const Ints line("line", 50), other("other", 50);
  const View<int*, Kokkos::HostSpace> mirror("mirror", 50);
  const granum::Checked exec;
  Kokkos::deep_copy(exec, mirror, line);
  Kokkos::deep_copy(exec, other, mirror);
  Kokkos::deep_copy(exec, mirror, other);
  if (!buggy) exec.fence();
  EXPECT_EQ(int(mirror(7)), 0);
}

TEST_FINDING(TileLargerThanABlock,
             "a tile with more cells.*kernel \"tiled\" asks for a tile of 1056 cells at .*launches.cpp:") {
  const View<int**> grid("grid", 64, 64);
  parallel_for(
      "tiled", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {64, 64}, {32, buggy ? 33 : 32}),
      KOKKOS_LAMBDA(int i, int j) { grid(i, j) = 1; });
}

TEST_FINDING(ScratchForLessThanAWarp, "more level-0 scratch than a whole warp can have.*needs [0-9]+ bytes") {
  const auto with_scratch = [](Teams teams, int level) {
    return teams.set_scratch_size(level, Kokkos::PerThread(8192));
  };
  const auto nothing = KOKKOS_LAMBDA(const Team&){};
  parallel_for(with_scratch(Teams(2, Kokkos::AUTO), buggy ? 0 : 1), nothing);
  parallel_for(with_scratch(Teams(2, 4), 0), nothing);
  parallel_for(with_scratch(Teams(2, Kokkos::AUTO, 8), 0), nothing);
}

void read_early_then(void (*give_up)()) {
  const auto parts = Kokkos::Experimental::partition_space(granum::Checked(), 1, 1);
  const View<int> value("value");
  Kokkos::fence();
  parallel_for(
      Kokkos::RangePolicy<>(parts[0], 0, 1), KOKKOS_LAMBDA(int) { value() = 1; });
  int seen = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<>(parts[1], 0, 1), KOKKOS_LAMBDA(int, int& sum) { sum += value(); }, seen);
  if (seen != 1) give_up();
}

TEST(CheckedDeathTest, AProgramThatGivesUpOnAWrongResultIsToldWhy) {
  const char* const cause = "missing fence between two instances: View \"value\"";
  EXPECT_EXIT(read_early_then([] { std::abort(); }), testing::ExitedWithCode(EXIT_FAILURE), cause);
  EXPECT_EXIT(read_early_then([] { std::exit(3); }), testing::ExitedWithCode(EXIT_FAILURE), cause);
}

TEST(CheckedDeathTest, StrictModeCountsNoWaitOfFreeing) {
  expect_strict_finding("missing fence: View \"shared\"", [](bool buggy) {
    const View<int, Kokkos::SharedSpace> shared("shared");
    {
      const Ints temporary("temporary", 1);
      parallel_for(
          1, KOKKOS_LAMBDA(int) { shared() = temporary(0); });
    }
    if (!buggy) Kokkos::fence();
    shared() += 1;
  });
}

TEST(CheckedDeathTest, StrictModeWatchesTheSourceOfAnUpload) {
  expect_strict_finding("missing fence: View \"source\".*began to read it", [](bool buggy) {
    const View<int*, Kokkos::HostSpace> source("source", 4);
    const Ints target("target", 4);
    Kokkos::deep_copy(granum::Checked(), target, source);
    if (!buggy) Kokkos::fence();
    source(0) = 1;
  });
}

TEST(CheckedDeathTest, StrictModeReportsStoresOfOneValue) {
  expect_strict_finding("data race between iterations: View \"flag\"", [](bool buggy) {
    const View<int> flag("flag");
    parallel_for(
        4, KOKKOS_LAMBDA(int) { buggy ? void(flag() = 1) : Kokkos::atomic_store(&flag(), 1); });
  });
}

}  // namespace

// GRANUM_CHECKED_ADVICE: each slow program gets its advice, and its twin that follows the advice gets none.
#include "twins.hpp"

namespace {

using namespace test;
using LeftGrid = Kokkos::View<double**, Kokkos::LayoutLeft>;
using RightGrid = Kokkos::View<double**, Kokkos::LayoutRight>;

void expect_advice_text(const std::string& pattern, void (*program)(bool slow), bool slow) {
  const Setting advice("GRANUM_CHECKED_ADVICE", "1");
  EXPECT_EXIT((program(slow), Kokkos::fence(), std::exit(EXIT_SUCCESS)), testing::ExitedWithCode(EXIT_SUCCESS),
              pattern);
}

#define TEST_ADVICE(name, pattern)                                                                           \
  void slow_##name(bool slow);                                                                               \
  TEST(AdviceDeathTest, name) {                                                                              \
    expect_advice_text("^granum: advice [^\n]*\n1\\. " pattern "[^\n]*\n(  [^\n]*\n)*$", slow_##name, true); \
    expect_advice_text("^granum: no advice\n$", slow_##name, false);                                         \
  }                                                                                                          \
  void slow_##name(bool slow)

template <class Grid>
void sum_rows(const Grid& grid) {
  const Kokkos::View<double*> sums("sums", grid.extent(0));
  Kokkos::parallel_for(
      "rows", grid.extent(0), KOKKOS_LAMBDA(int i) {
        for (int j = 0; j < grid.extent_int(1); ++j) sums(i) += grid(i, j);
      });
}

TEST_ADVICE(Layout,
            "accesses that do not coalesce: View \"grid\" in kernel \"rows\"\n  once at [^\n]*advice.cpp:[0-9]+\n"
            ".*index 0 of 300 x 20, .* 160 bytes apart\n  remedy: give the View LayoutLeft") {
  slow ? sum_rows(RightGrid("grid", 300, 20)) : sum_rows(LeftGrid("grid", 300, 20));
  // Short rows share the GPU's cache lines.
  sum_rows(Kokkos::View<double* [3], Kokkos::LayoutRight>("triples", 2000));
}

template <Kokkos::Iterate Order>
void fill_in_order(const RightGrid& grid) {
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<2, Order, Order>>({0, 0}, {grid.extent(0), grid.extent(1)}),
      KOKKOS_LAMBDA(int i, int j) { grid(i, j) = i; });
}

TEST_ADVICE(LoopOrder, "accesses that do not coalesce.*let index 1 vary fastest.*Iterate::Right") {
  const RightGrid grid("grid", 70, 50);
  slow ? fill_in_order<Kokkos::Iterate::Left>(grid) : fill_in_order<Kokkos::Iterate::Right>(grid);
}

template <class Grid>
void fill_rows_by_team(const Grid& grid) {
  Kokkos::parallel_for(
      Teams(grid.extent_int(0), Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, grid.extent_int(1)),
                             [&](int j) { grid(team.league_rank(), j) = j; });
      });
}

TEST_ADVICE(TeamLayout, "accesses that do not coalesce.*LayoutRight, or run the innermost nested range over index 0") {
  slow ? fill_rows_by_team(LeftGrid("grid", 40, 100)) : fill_rows_by_team(RightGrid("grid", 40, 100));
  // No layout helps a boundary or a gather.
  const LeftGrid tall("tall", 16, 3000);
  Kokkos::parallel_for(
      3000, KOKKOS_LAMBDA(int j) { tall(0, j) = tall(15, j) = j; });
  const Kokkos::View<double***, Kokkos::LayoutLeft> cube("cube", 40, 40, 40);
  Kokkos::parallel_for(
      Teams(3 * 40, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        const int face = team.league_rank() / 40;
        const int row = team.league_rank() % 40;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 40), [&](int k) {
          Kokkos::atomic_add(&cube(face == 0 ? 0 : k, face == 0 ? k : face == 1 ? 0 : row, face == 2 ? 0 : row), 1);
        });
      });
  const Kokkos::View<double*> gathered("gathered", 3000);
  Kokkos::parallel_for(
      3000, KOKKOS_LAMBDA(int i) { gathered(i) = tall(i % 16, noise(i) % 3000); });
}

TEST_ADVICE(Atomics, "contended atomics: View \"counts\".* 5000 updates go to one element.*parallel_reduce") {
  const Ints counts("counts", 100);
  Kokkos::parallel_for(
      5000, KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&counts(slow ? 0 : i % 100), 1); });
}

TEST_ADVICE(SmallKernel, "a kernel too small to fill a GPU: kernel \"rows\".* 8 threads, with [0-9]+ accesses each") {
  sum_rows(slow ? LeftGrid("grid", 8, 2000) : LeftGrid("grid", 2000, 8));
}

TEST_ADVICE(Copies, "copies of data that has not changed: View \"table_mirror\" to View \"table\"\n  19 times at") {
  const Ints table("table", 1000);
  const auto mirror = Kokkos::create_mirror_view(table);
  for (int step = 1; step <= 20; ++step) {
    mirror(500) = slow ? 1 : step;
    Kokkos::deep_copy(table, mirror);
  }
}

TEST_ADVICE(Allocations, "allocations in a hot loop: View \"work\"\n  199 times at") {
  std::vector<Ints> kept;
  for (int step = 0; step < 200; ++step) {
    const Ints work("work", 10);
    if (!slow) kept.push_back(work);
  }
}

TEST_ADVICE(Fences, "fences in a hot loop[^\n]*\n  199 times at") {
  const Kokkos::View<int, Kokkos::SharedSpace> shared("shared");
  for (int step = 0; step < 200; ++step) {
    Kokkos::parallel_for(
        1, KOKKOS_LAMBDA(int) { shared() += 1; });
    Kokkos::fence();
    if (!slow) shared() += 1;
  }
}

// The host goes on to use what the fence waited for, but only after it has launched more work.
void overlap_with_host(bool by_copy) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> message("message");
  const Kokkos::View<int> packed("packed"), interior("interior");
  const Kokkos::View<int, Kokkos::HostSpace> fetched("fetched");
  for (int step = 0; step < 200; ++step) {
    if (by_copy) Kokkos::deep_copy(exec, fetched, packed);
    Kokkos::parallel_for(
        1, KOKKOS_LAMBDA(int) { message() = packed() = step + 1; });
    exec.fence();
    Kokkos::parallel_for(
        1, KOKKOS_LAMBDA(int) { interior() += 1; });
    if ((by_copy ? fetched() + 1 : message()) != step + 1) std::abort();
  }
}

TEST(AdviceDeathTest, AFenceThatTheHostNeedsLaterGetsNone) {
  for (const bool by_copy : {false, true}) expect_advice_text("^granum: no advice\n$", overlap_with_host, by_copy);
}

void slow_in_two_ways(bool) {
  slow_Atomics(true);
  slow_Fences(true);
}

TEST(AdviceDeathTest, TheCostliestComesFirst) {
  expect_advice_text("\n1\\. fences.*\n2\\. contended", slow_in_two_ways, true);
}

}  // namespace

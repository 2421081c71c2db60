// A 3-D stencil and a team mat-vec at two sizes. Built once for Serial and once for Checked, they give Checked's cost.
#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>

namespace {

// The first pass is reported apart: on Checked it also maps the shadow memory.
template <class Launch>
void time_passes(benchmark::State& state, const Launch& launch) {
  Kokkos::fence();
  const Kokkos::Timer timer;
  launch();
  Kokkos::fence();
  state.counters["first_ms"] = timer.seconds() * 1e3;
  for ([[maybe_unused]] auto iteration : state) {
    launch();
    Kokkos::fence();
  }
}

void stencil(benchmark::State& state) {
  const auto n = static_cast<int>(state.range(0));
  const Kokkos::View<double***> now("now", n, n, n);
  const Kokkos::View<double***> next("next", n, n, n);
  time_passes(state, [&] {
    Kokkos::parallel_for(
        Kokkos::MDRangePolicy<Kokkos::Rank<3>>({1, 1, 1}, {n - 1, n - 1, n - 1}), KOKKOS_LAMBDA(int i, int j, int k) {
          next(i, j, k) = now(i - 1, j, k) + now(i + 1, j, k) + now(i, j - 1, k) + now(i, j + 1, k) + now(i, j, k - 1) +
                          now(i, j, k + 1) - 6 * now(i, j, k);
        });
  });
}
BENCHMARK(stencil)->Arg(128)->Arg(276)->Unit(benchmark::kMillisecond);

void team_matvec(benchmark::State& state) {
  using Teams = Kokkos::TeamPolicy<>;
  const auto n = static_cast<int>(state.range(0));
  const Kokkos::View<double**, Kokkos::LayoutRight> matrix("matrix", n, n);
  const Kokkos::View<double*> x("x", n);
  const Kokkos::View<double*> y("y", n);
  time_passes(state, [&] {
    Kokkos::parallel_for(
        Teams(n, Kokkos::AUTO), KOKKOS_LAMBDA(const Teams::member_type& team) {
          const int i = team.league_rank();
          double dot = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, n), [&](int j, double& sum) { sum += matrix(i, j) * x(j); }, dot);
          Kokkos::single(Kokkos::PerTeam(team), [&] { y(i) = dot; });
        });
  });
}
BENCHMARK(team_matvec)->Arg(2048)->Arg(6476)->Unit(benchmark::kMillisecond);

}  // namespace

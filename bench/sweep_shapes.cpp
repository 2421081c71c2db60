// Boxes, teams and copies over odd and lopsided extents, in both layouts.
#include "sweep.hpp"

namespace {

using namespace sweep;
using benchmark::State;
using Kokkos::View;
using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;

template <class Layout>
constexpr auto order = std::is_same_v<Layout, Left> ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
template <class Layout>
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<3, order<Layout>, order<Layout>>>;

template <class T, class Layout>
View<T***, Layout> cube_of_ones(const State& state) {
  const View<T***, Layout> cube("cube", state.range(0), state.range(1), state.range(2));
  Kokkos::deep_copy(cube, 1);
  return cube;
}

template <class T, class Layout>
void stencil(State& state) {
  const auto u = cube_of_ones<T, Layout>(state), next = cube_of_ones<T, Layout>(state);
  const Box<Layout> interior({1, 1, 1}, {state.range(0) - 1, state.range(1) - 1, state.range(2) - 1});
  const auto body = KOKKOS_LAMBDA(int i, int j, int k) {
    next(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1);
  };
  measure(state, [&] { Kokkos::parallel_for(interior, body); });
  require(state, element(next, 1, 1, 1), 6);
}

template <class T, class Layout>
void box_total(State& state) {
  const auto u = cube_of_ones<T, Layout>(state);
  const Box<Layout> whole({0, 0, 0}, {state.range(0), state.range(1), state.range(2)});
  const auto body = KOKKOS_LAMBDA(int i, int j, int k, double& part) { part += u(i, j, k); };
  double sum = 0;
  measure(state, [&] { Kokkos::parallel_reduce(whole, body, sum); });
  require(state, sum, u.size());
}

template <class T, class To, class From>
void copy(State& state) {
  const auto from = cube_of_ones<T, From>(state);
  const View<T***, To> to("to", state.range(0), state.range(1), state.range(2));
  measure(state, [&] { Kokkos::deep_copy(to, from); });
  require(state, element(to, 2, 2, 2), 1);
}

template <class T, class Layout>
void row_sums(State& state) {
  using Teams = Kokkos::TeamPolicy<>;
  const View<T**, Layout> matrix("matrix", state.range(0), state.range(1));
  const View<T*> sums("sums", state.range(0));
  Kokkos::deep_copy(matrix, 1);
  const auto body = KOKKOS_LAMBDA(const Teams::member_type& team) {
    const int row = team.league_rank();
    T sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, matrix.extent_int(1)), [&](int j, T& part) { part += matrix(row, j); }, sum);
    Kokkos::single(Kokkos::PerTeam(team), [&] { sums(row) = sum; });
  };
  measure(state, [&] { Kokkos::parallel_for(Teams(matrix.extent_int(0), Kokkos::AUTO), body); });
  require(state, element(sums, 0), matrix.extent(1));
}

void cubes(Cases* cases) {
  cases->Args({7, 5, 3})->Args({33, 31, 35})->Args({129, 131, 127})->Args({401, 399, 403});
  cases->Args({1'000'003, 3, 5})->Args({3, 1'000'003, 5})->Args({5, 3, 1'000'003})->Args({2049, 2047, 3})->Apply(timed);
}

void matrices(Cases* cases) {
  cases->Args({11, 13})
      ->Args({1001, 999})
      ->Args({8191, 8193})
      ->Args({1'000'003, 7})
      ->Args({7, 1'000'003})
      ->Apply(timed);
}

BENCHMARK(stencil<float, Left>)->Apply(cubes);
BENCHMARK(stencil<double, Left>)->Apply(cubes);
BENCHMARK(stencil<double, Right>)->Apply(cubes);
BENCHMARK(box_total<float, Right>)->Apply(cubes);
BENCHMARK(box_total<double, Left>)->Apply(cubes);
BENCHMARK(copy<float, Left, Right>)->Apply(cubes);
BENCHMARK(copy<double, Right, Left>)->Apply(cubes);
BENCHMARK(copy<double, Left, Left>)->Apply(cubes);
BENCHMARK(row_sums<float, Left>)->Apply(matrices);
BENCHMARK(row_sums<double, Right>)->Apply(matrices);

}  // namespace

// For each kind of advice that Checked gives, a program that gets it (/0) and the same one after following it (/1).
#include "sweep.hpp"

namespace {

using Vector = Kokkos::View<double*>;

bool follows_advice(const benchmark::State& state) { return state.range(1) != 0; }

template <long Size>
void before_and_after(sweep::Cases* cases) {
  sweep::timed(cases->Args({Size, 0})->Args({Size, 1}));
}

void increment(const Vector& x) {
  Kokkos::parallel_for(
      x.size(), KOKKOS_LAMBDA(int i) { x(i) += 1; });
}

template <Kokkos::Iterate Order>
void double_in_order(benchmark::State& state) {
  const long n = state.range(0);
  const Kokkos::View<double**, Kokkos::LayoutRight> from("from", n, n), to("to", n, n);
  Kokkos::deep_copy(from, 1);
  const auto twice = KOKKOS_LAMBDA(int i, int j) { to(i, j) = 2 * from(i, j); };
  const Kokkos::MDRangePolicy<Kokkos::Rank<2, Order, Order>> all({0, 0}, {n, n});
  sweep::measure(state, [&] { Kokkos::parallel_for(all, twice); });
  sweep::require(state, sweep::element(to, n - 1, n - 1), 2);
}

void advice_coalesce(benchmark::State& state) {
  follows_advice(state) ? double_in_order<Kokkos::Iterate::Right>(state)
                        : double_in_order<Kokkos::Iterate::Left>(state);
}
BENCHMARK(advice_coalesce)->Apply(before_and_after<4000>);

void advice_atomics(benchmark::State& state) {
  const Vector x = sweep::ones<double>(state.range(0));
  const Kokkos::View<double> sum("sum");
  const auto add_atomically = KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&sum(), x(i)); };
  const auto add = KOKKOS_LAMBDA(int i, double& part) { part += x(i); };
  sweep::measure(state, [&] {
    if (follows_advice(state)) return Kokkos::parallel_reduce(x.size(), add, sum);
    Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), sum, 0);
    Kokkos::parallel_for(x.size(), add_atomically);
  });
  sweep::require(state, sweep::element(sum), x.size());
}
BENCHMARK(advice_atomics)->Apply(before_and_after<1'000'000>);

void advice_small_kernel(benchmark::State& state) {
  const int n = static_cast<int>(state.range(0));
  const Kokkos::View<double**> from("from", n, n), to("to", n, n);
  Kokkos::deep_copy(from, 1);
  const auto one_cell = KOKKOS_LAMBDA(int i, int j) { to(i, j) = 2 * from(i, j); };
  const auto one_row = KOKKOS_LAMBDA(int i) {
    for (int j = 0; j < n; ++j) to(i, j) = 2 * from(i, j);
  };
  sweep::measure(state, [&] {
    if (follows_advice(state))
      Kokkos::parallel_for(Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, n}), one_cell);
    else
      Kokkos::parallel_for(n, one_row);
  });
  sweep::require(state, sweep::element(to, n - 1, n - 1), 2);
}
BENCHMARK(advice_small_kernel)->Apply(before_and_after<4000>);

// Times one step of a loop that does `needless` before its kernel, unless it follows the advice.
template <class Needless>
void step_with(benchmark::State& state, const Needless& needless) {
  const Vector x("x", state.range(0));
  double steps = 0;
  sweep::measure(state, [&] {
    if (!follows_advice(state)) needless();
    increment(x);
    ++steps;
  });
  sweep::require(state, sweep::element(x, 0), steps);
}

void advice_copy(benchmark::State& state) {
  const Vector table("table", state.range(0));
  const auto mirror = Kokkos::create_mirror(table);
  step_with(state, [&] { Kokkos::deep_copy(table, mirror); });
}
BENCHMARK(advice_copy)->Apply(before_and_after<100'000>);

void advice_allocation(benchmark::State& state) {
  step_with(state, [&] { const Vector work(Kokkos::view_alloc("work", Kokkos::WithoutInitializing), state.range(0)); });
}
BENCHMARK(advice_allocation)->Apply(before_and_after<100'000>);

void advice_fence(benchmark::State& state) {
  step_with(state, [] { Kokkos::fence(); });
}
BENCHMARK(advice_fence)->Apply(before_and_after<100'000>);

}  // namespace

// What the sweep's cases share. They use only the Kokkos API, so that they build against either library.
#pragma once

#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>

namespace sweep {

using Cases = benchmark::internal::Benchmark;

inline void timed(Cases* cases) { cases->UseRealTime()->Unit(benchmark::kMicrosecond); }

// 100, 1001, 10000, 100001 and so on, up to about `Largest`.
template <long Largest>
void sizes(Cases* cases) {
  for (long n = 100, odd = 0; n <= Largest; n *= 10, odd = 1 - odd) cases->Arg(n + odd);
  timed(cases);
}

// Times `step` as a program calls it: one launch after another, with a wait now and then.
template <class Step>
void measure(benchmark::State& state, const Step& step) {
  const int batch = state.range(0) < 10'000'000 ? 10 : 1;
  step();
  Kokkos::fence();
  while (state.KeepRunningBatch(batch)) {
    for (int i = 0; i < batch; ++i) step();
    Kokkos::fence();
  }
}

template <class T>
Kokkos::View<T*> ones(long n) {
  const Kokkos::View<T*> view("ones", n);
  Kokkos::deep_copy(view, 1);
  return view;
}

// A fast wrong answer must not count.
inline void require(benchmark::State& state, double found, double expected) {
  if (!(Kokkos::abs(found - expected) <= 1e-3 * Kokkos::abs(expected))) state.SkipWithError("the result is wrong");
}

template <class View, class... Index>
double element(const View& view, Index... index) {
  typename View::non_const_value_type value = 0;
  Kokkos::deep_copy(value, Kokkos::subview(view, index...));
  return value;
}

}  // namespace sweep

// granum::ReproducibleSum beside the plain sum of the same array.
#if __has_include(<granum/reproducible_sum.hpp>)
#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>
#include <granum/reproducible_sum.hpp>

namespace {

template <class T, class Sum>
void sum(benchmark::State& state) {
  const Kokkos::View<T*> terms("terms", state.range(0));
  Kokkos::parallel_for(
      terms.size(), KOKKOS_LAMBDA(long i) { terms(i) = Kokkos::sin(T(i)) * T(i % 1000); });
  for ([[maybe_unused]] auto iteration : state) {
    Sum total = Sum();
    Kokkos::parallel_reduce(
        terms.size(), KOKKOS_LAMBDA(long i, Sum& part) { part += terms(i); }, total);
    benchmark::DoNotOptimize(total);
  }
  state.SetBytesProcessed(state.iterations() * terms.size() * sizeof(T));
}

void large(benchmark::internal::Benchmark* cases) { cases->Arg(1 << 27)->UseRealTime()->Unit(benchmark::kMillisecond); }

BENCHMARK(sum<float, float>)->Apply(large);
BENCHMARK(sum<float, granum::ReproducibleSum<float>>)->Apply(large);
BENCHMARK(sum<double, double>)->Apply(large);
BENCHMARK(sum<double, granum::ReproducibleSum<double>>)->Apply(large);

}  // namespace
#endif

// Loops, reductions and scans over one index: light, heavy, uneven, and with many Views.
#include "sweep.hpp"

namespace {

using namespace sweep;
using benchmark::State;
using Kokkos::View;

template <class T>
void scale(State& state) {
  const View<T*> x = ones<T>(state.range(0)), y("y", x.size());
  const auto body = KOKKOS_LAMBDA(int i) { y(i) = 3 * x(i); };
  measure(state, [&] { Kokkos::parallel_for(x.size(), body); });
  require(state, element(y, y.size() - 1), 3);
}

// Few terms are not zero, so that a float can hold their sum.
KOKKOS_INLINE_FUNCTION bool counts(int i) { return i % 128 == 0; }
long counted_below(long n) { return (n + 127) / 128; }

template <class T>
View<T*> sparse_ones(long n) {
  const View<T*> x("x", n);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) { x(i) = counts(i) ? 1 : 0; });
  return x;
}

template <class T>
void total(State& state) {
  const View<T*> x = sparse_ones<T>(state.range(0));
  const auto body = KOKKOS_LAMBDA(int i, T& part) { part += x(i); };
  T sum = 0;
  measure(state, [&] { Kokkos::parallel_reduce(x.size(), body, sum); });
  require(state, sum, counted_below(x.size()));
}

template <class T>
void prefix(State& state) {
  const View<T*> x = sparse_ones<T>(state.range(0)), y("y", x.size());
  const auto body = KOKKOS_LAMBDA(int i, T& before, bool final) {
    const T term = x(i);
    if (final) y(i) = before;
    before += term;
  };
  measure(state, [&] { Kokkos::parallel_scan(x.size(), body); });
  require(state, element(y, y.size() - 1), counted_below(x.size() - 1));
}

// Each value is live throughout, so all take registers.
template <class T>
KOKKOS_FUNCTION T smoothed(T seed) {
  constexpr int count = 40;
  T value[count];
  for (int k = 0; k < count; ++k) value[k] = seed + T(k);
  for (int round = 0; round < 8; ++round)
    for (int k = 0; k < count; ++k) value[k] = (value[k] + value[(k + 7) % count]) / 2;
  T sum = 0;
  for (const T part : value) sum += part;
  return sum;
}

template <class T>
void heavy(State& state) {
  const View<T*> x = ones<T>(state.range(0)), y("y", x.size());
  const auto body = KOKKOS_LAMBDA(int i) { y(i) = smoothed(x(i)); };
  measure(state, [&] { Kokkos::parallel_for(x.size(), body); });
  require(state, element(y, y.size() - 1), smoothed(T(1)));
}

// One stretch of items in sixteen takes a hundred times as long as the others.
template <class Schedule>
void uneven(State& state) {
  const View<float*> x = ones<float>(state.range(0)), y("y", x.size());
  const int stretch = static_cast<int>(x.size() / 64 + 1);
  const auto body = KOKKOS_LAMBDA(int i) {
    float value = x(i);
    for (int round = i / stretch % 16 == 15 ? 200 : 2; round > 0; --round) value = value / 2 + 1;
    y(i) = value;
  };
  measure(state, [&] { Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Schedule<Schedule>>(0, x.size()), body); });
  require(state, element(y, 0), 1.75);
}

struct ManyViews {
  KOKKOS_FUNCTION void operator()(int i) const {
    double sum = 0;
    for (const View<double*>& field : fields) sum += field(i);
    result(i) = sum;
  }

  View<double*> fields[36];
  View<double*> result;
};

void many_views(State& state) {
  ManyViews body{{}, ones<double>(state.range(0))};
  for (View<double*>& field : body.fields) field = ones<double>(state.range(0));
  measure(state, [&] { Kokkos::parallel_for(state.range(0), body); });
  require(state, element(body.result, 0), std::size(body.fields));
}

BENCHMARK(scale<float>)->Apply(sizes<1'000'000'000>);
BENCHMARK(scale<double>)->Apply(sizes<1'000'000'000>);
BENCHMARK(total<float>)->Apply(sizes<1'000'000'000>);
BENCHMARK(total<double>)->Apply(sizes<1'000'000'000>);
BENCHMARK(prefix<int>)->Apply(sizes<1'000'000'000>);
BENCHMARK(prefix<double>)->Apply(sizes<1'000'000'000>);
BENCHMARK(heavy<float>)->Apply(sizes<10'000'000>);
BENCHMARK(heavy<double>)->Apply(sizes<10'000'000>);
BENCHMARK(uneven<Kokkos::Static>)->Apply(sizes<10'000'000>);
BENCHMARK(uneven<Kokkos::Dynamic>)->Apply(sizes<10'000'000>);
BENCHMARK(many_views)->Apply(sizes<10'000'000>);

}  // namespace

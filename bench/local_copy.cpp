// local_deep_copy of contiguous rows on the host, beside memcpy and memset of the same rows.
#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstring>

namespace {

using Rows = Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>;
using Kokkos::ALL;
using Kokkos::Experimental::local_deep_copy;

// Short rows stay in the first-level cache, where the cost of a call shows most.
constexpr long least_bytes = 16 << 10;

// Each case is a kernel that takes one row's subview an iteration, on one thread.
template <class MakeBody>
void time_rows(benchmark::State& state, const MakeBody& make_body) {
  const long bytes = state.range(0);
  const long count = std::max(least_bytes / bytes, 1L);
  const auto columns = bytes / sizeof(double);
  // One allocation, so that every case sees the same distance between source and destination.
  const Rows both("rows", 2 * count, columns);
  const Rows to = Kokkos::subview(both, std::pair(0L, count), ALL);
  const Rows from = Kokkos::subview(both, std::pair(count, 2 * count), ALL);
  const auto body = make_body(to, from);
  const long passes = std::max((1L << 20) / (count * bytes), 1L);
  for ([[maybe_unused]] auto iteration : state) {
    Kokkos::parallel_for(Kokkos::MDRangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::Rank<2>>(
                             {0, 0}, {passes, count}, {passes, count}),
                         body);
    benchmark::ClobberMemory();
  }
  state.SetBytesProcessed(state.iterations() * passes * count * bytes);
}

void copy_memcpy(benchmark::State& state) {
  time_rows(state, [](const Rows& to, const Rows& from) {
    return [=](int, int i) {
      const auto row = Kokkos::subview(to, i, ALL);
      std::memcpy(row.data(), Kokkos::subview(from, i, ALL).data(), row.size() * sizeof(double));
    };
  });
}

void copy_local(benchmark::State& state) {
  time_rows(state, [](const Rows& to, const Rows& from) {
    return [=](int, int i) { local_deep_copy(Kokkos::subview(to, i, ALL), Kokkos::subview(from, i, ALL)); };
  });
}

void fill_memset(benchmark::State& state) {
  time_rows(state, [](const Rows& to, const Rows&) {
    return [=](int, int i) {
      const auto row = Kokkos::subview(to, i, ALL);
      std::memset(row.data(), 0, row.size() * sizeof(double));
    };
  });
}

void fill_local_zero(benchmark::State& state) {
  time_rows(state, [](const Rows& to, const Rows&) {
    return [=](int, int i) { local_deep_copy(Kokkos::subview(to, i, ALL), 0.0); };
  });
}

void fill_local_value(benchmark::State& state) {
  time_rows(state, [](const Rows& to, const Rows&) {
    return [=](int, int i) { local_deep_copy(Kokkos::subview(to, i, ALL), 2.5); };
  });
}

void row_bytes(benchmark::internal::Benchmark* cases) { cases->RangeMultiplier(4)->Range(64, 16 << 20); }

BENCHMARK(copy_memcpy)->Apply(row_bytes);
BENCHMARK(copy_local)->Apply(row_bytes);
BENCHMARK(fill_memset)->Apply(row_bytes);
BENCHMARK(fill_local_zero)->Apply(row_bytes);
BENCHMARK(fill_local_value)->Apply(row_bytes);

}  // namespace

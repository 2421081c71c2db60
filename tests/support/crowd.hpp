// Eight host threads that launch, allocate, copy and fence at once.
#pragma once

#include <malloc.h>

#include <granum/resources.hpp>

#include <thread>

#include "every_space.hpp"

namespace test {

inline constexpr int operations_per_round = 5;

// Returns how many of its results were wrong.
template <class Exec>
int take_rounds(const Exec& exec, int thread, long rounds) {
  int wrong = 0;
  for (long round = 0; round < rounds; ++round) {
    const int n = 1 + static_cast<int>(noise(round * 8 + thread) % 200);
    const Kokkos::View<int*, Exec> values(Kokkos::view_alloc("values", exec), n);
    Kokkos::parallel_for(
        Kokkos::RangePolicy<Exec>(exec, 0, n), KOKKOS_LAMBDA(int i) { values(i) += i + thread; });
    int sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::RangePolicy<Exec>(exec, 0, n), KOKKOS_LAMBDA(int i, int& part) { part += values(i); }, sum);
    int last = 0;
    Kokkos::deep_copy(exec, last, Kokkos::subview(values, n - 1));
    if (round % 16 == 0)
      Kokkos::fence();
    else
      exec.fence();
    wrong += sum != n * (n - 1) / 2 + n * thread || last != n - 1 + thread;
  }
  return wrong;
}

// Half of the threads share the default instance, and the others have one each.
template <class Exec>
void expect_a_crowd_to_work(long operations) {
  const auto parts = Kokkos::Experimental::partition_space(Exec(), 1, 1, 1, 1);
  const auto run = [&](long rounds) {
    std::jthread threads[8];
    for (int t = 0; t < 8; ++t)
      threads[t] = std::jthread([&, t] { EXPECT_EQ(take_rounds(t < 4 ? Exec() : parts[t - 4], t, rounds), 0); });
  };
  const long rounds = operations / operations_per_round / 8;
  run(rounds / 10);
  const std::size_t heap = mallinfo2().uordblks;
  const std::size_t used = granum::memory_use(Exec()).used;
  run(rounds);
  EXPECT_EQ(granum::memory_use(Exec()).used, used);
  EXPECT_LE(mallinfo2().uordblks, heap + (std::size_t{2} << 20));
}

}  // namespace test

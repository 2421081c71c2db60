// What the two translation units of the atomics tests share.
#pragma once

#include <Kokkos_Atomic.hpp>

#include "support/vendor.hpp"

namespace test {

// N numbers that differ from each other and change together, so that a torn update shows.
template <class T, int N>
struct Counters {
  T parts[N];

  Counters() = default;
  KOKKOS_FUNCTION Counters(int count) {
    for (int i = 0; i < N; ++i) parts[i] = T(T(count) * T(i + 1));
  }
  KOKKOS_FUNCTION void operator+=(const Counters& other) {
    for (int i = 0; i < N; ++i) parts[i] += other.parts[i];
  }
  KOKKOS_FUNCTION void operator-=(const Counters& other) {
    for (int i = 0; i < N; ++i) parts[i] -= other.parts[i];
  }
  KOKKOS_FUNCTION bool operator==(const Counters& other) const {
    for (int i = 0; i < N; ++i) {
      if (parts[i] != other.parts[i]) return false;
    }
    return true;
  }
};

#ifdef TEST_VENDOR
using Large = Counters<int, 7>;
constexpr int steps = 20;

// Each unit gets its own copy.
static __global__ void count_up(Large* total) {
  for (int i = 0; i < steps; ++i) Kokkos::atomic_inc(total);
}

void count_up_in_other_unit(Large* total, cudaStream_t stream);
#endif

}  // namespace test

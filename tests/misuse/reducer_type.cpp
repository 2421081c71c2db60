// A reducer of another type than the accumulator.
// expect: a reference to each result's exact type
#include <Kokkos_Core.hpp>

void least(float& result) {
  Kokkos::parallel_reduce(
      9, [](int, double&) {}, Kokkos::Min<float>(result));
}

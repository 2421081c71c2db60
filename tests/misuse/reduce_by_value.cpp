// An accumulator taken by value.
// expect: a reference to each result's exact type
#include <Kokkos_Core.hpp>

void sum(int& result) {
  Kokkos::parallel_reduce(
      9, [](int, int) {}, result);
}

// A result that nobody could read.
// expect: a result is const or a temporary
#include <Kokkos_Core.hpp>

void sum() {
  Kokkos::parallel_reduce(
      9, [](int, int&) {}, 0);
}

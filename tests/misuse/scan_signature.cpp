// A scan functor without its flag.
// expect: parallel_scan: the functor needs
#include <Kokkos_Core.hpp>

void scan(int& total) {
  Kokkos::parallel_scan(
      9, [](int, int&) {}, total);
}

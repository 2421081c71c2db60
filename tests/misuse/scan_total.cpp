// A 64-bit scan into a 32-bit total.
// expect: the total's type cannot hold the scanned values
#include <Kokkos_Core.hpp>

void scan(int& total) {
  Kokkos::parallel_scan(
      9, [](int, long&, bool) {}, total);
}

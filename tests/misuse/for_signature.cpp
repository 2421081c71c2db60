// A one-index functor for a box.
// expect: parallel_for: the functor needs
#include <Kokkos_Core.hpp>

void loop() {
  Kokkos::parallel_for(Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {2, 2}), [](int) {});
}

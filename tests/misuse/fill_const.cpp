// A fill of const elements.
// expect: the destination's elements are const
#include <Kokkos_Core.hpp>

void fill(const Kokkos::View<const int*>& to) { Kokkos::deep_copy(to, 1); }

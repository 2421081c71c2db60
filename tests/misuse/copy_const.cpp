// A copy into const elements.
// expect: the destination's elements are const
#include <Kokkos_Core.hpp>

void copy(const Kokkos::View<const int*>& to, const Kokkos::View<int*>& from) { Kokkos::deep_copy(to, from); }

// A copy between ranks.
// expect: deep_copy: the Views differ in rank
#include <Kokkos_Core.hpp>

void copy(const Kokkos::View<int*>& to, const Kokkos::View<int**>& from) { Kokkos::deep_copy(to, from); }

// Two layouts for one View.
// expect: give at most one layout
#include <Kokkos_Core.hpp>

Kokkos::View<int*, Kokkos::LayoutLeft, Kokkos::LayoutRight> confused;

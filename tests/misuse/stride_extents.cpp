// A strided View given extents only.
// expect: a LayoutStride View needs the latter
#include <Kokkos_Core.hpp>

Kokkos::View<int*, Kokkos::LayoutStride> strided("strided", 3);

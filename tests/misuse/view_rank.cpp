// A View made from one of another rank.
// expect: the Views differ in rank
#include <Kokkos_Core.hpp>

auto flat(const Kokkos::View<int**>& matrix) { return Kokkos::View<int*>(matrix); }

// Too few indices for the rank.
// expect: give one integer index for each dimension
#include <Kokkos_Core.hpp>

int first(const Kokkos::View<int**>& matrix) { return matrix(0); }

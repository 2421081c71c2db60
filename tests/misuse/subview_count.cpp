// Too few slices for the rank.
// expect: give an index, a pair or ALL for each dimension
#include <Kokkos_Core.hpp>

void row(const Kokkos::View<int**>& matrix) { Kokkos::subview(matrix, 0); }

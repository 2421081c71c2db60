// Runs the client's kernel, linked in directly.
#include "squares.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
int main() { return sum_of_squares(100) == 328350 ? 0 : 1; }
#else
// Before the library's own static objects are made. A GPU's kernels are not registered that early.
const long sum = sum_of_squares(100);
int main() { return sum == 328350 ? 0 : 1; }
#endif

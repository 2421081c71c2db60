// A unit whose only atomic is in a plain CUDA kernel, and which includes nothing but Kokkos_Atomic.hpp.
#include "atomics.hpp"

#ifdef TEST_VENDOR
void test::count_up_in_other_unit(Large* total, cudaStream_t stream) { count_up<<<8, 64, 0, stream>>>(total); }
#endif

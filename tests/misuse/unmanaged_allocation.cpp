// An Unmanaged View that allocates.
// expect: an Unmanaged View cannot allocate
#include <Kokkos_Core.hpp>

Kokkos::View<int*, Kokkos::MemoryUnmanaged> orphan("orphan", 3);

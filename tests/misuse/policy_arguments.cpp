// A memory space as a policy argument.
// expect: give an execution space, not a memory space
#include <Kokkos_Core.hpp>

Kokkos::RangePolicy<Kokkos::HostSpace> policy(0, 3);

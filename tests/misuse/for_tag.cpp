// A functor that does not take the policy's tag.
// expect: parallel_for: the functor needs
#include <Kokkos_Core.hpp>

struct Tag {};
void loop() {
  Kokkos::parallel_for(Kokkos::RangePolicy<Tag>(0, 2), [](int) {});
}

// One call of each kind, for kernel_count.cmake.
#include <Kokkos_Core.hpp>

struct Body {
  using Team = Kokkos::TeamPolicy<>::member_type;
  KOKKOS_FUNCTION void operator()(int) const {}
  KOKKOS_FUNCTION void operator()(int, int) const {}
  KOKKOS_FUNCTION void operator()(const Team&) const {}
  KOKKOS_FUNCTION void operator()(int, double&) const {}
  KOKKOS_FUNCTION void operator()(const Team&, double&) const {}
  KOKKOS_FUNCTION void operator()(int, double&, bool) const {}
};

double every_call(int n) {
  Kokkos::View<double**> matrix("matrix", n, n);
  const Kokkos::View<double**, Kokkos::LayoutRight> transposed("transposed", n, n);
  Kokkos::deep_copy(matrix, 1.0);
  Kokkos::deep_copy(transposed, matrix);
  Kokkos::deep_copy(Kokkos::create_mirror(matrix), matrix);
  Kokkos::resize(matrix, n, 2 * n);

  double result = 0;
  Kokkos::parallel_for(n, Body());
  Kokkos::parallel_for(Kokkos::MDRangePolicy({0, 0}, {n, n}), Body());
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, Kokkos::AUTO), Body());
  Kokkos::parallel_reduce(n, Body(), result);
  Kokkos::parallel_reduce(Kokkos::TeamPolicy<>(n, Kokkos::AUTO), Body(), result);
  Kokkos::parallel_scan(n, Body(), result);
  return result;
}

// Solves -laplacian(u) = f on the unit square, with u = 0 on its edges, by red-black over-relaxation.
#include <granum/nanobind.hpp>

#include <stdexcept>

// A NumPy array in a build for CPUs. In a build for a GPU, it is an array of CuPy, PyTorch or JAX on that GPU.
template <class T>
using Grid = Kokkos::View<T**, Kokkos::LayoutRight>;

Grid<double> solve(const Grid<const double>& f, int sweeps) {
  const int n = f.extent_int(0);
  if (n < 3 || f.extent_int(1) != n) throw std::invalid_argument("f must be square, with 3 or more rows");
  const double spacing = 1.0 / (n - 1);
  const double relaxation = 2 / (1 + Kokkos::sin(Kokkos::numbers::pi * spacing));
  const Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>> interior({1, 1},
                                                                                                        {n - 1, n - 1});
  Grid<double> u("u", n, n);
  // The cells of one colour have neighbours only of the other, so they can be updated at once.
  for (int pass = 0; pass < 2 * sweeps; ++pass)
    Kokkos::parallel_for(
        "relax", interior, KOKKOS_LAMBDA(int i, int j) {
          if ((i + j) % 2 != pass % 2) return;
          const double sum = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + spacing * spacing * f(i, j);
          u(i, j) += relaxation * (sum / 4 - u(i, j));
        });
  return u;
}

NB_MODULE(poisson, bound) {
  granum::initialize_for_python();
  bound.def("solve", solve, nanobind::arg("f"), nanobind::arg("sweeps"));
  bound.attr("runs_on_gpu") = !Kokkos::SpaceAccessibility<Kokkos::HostSpace, Grid<double>::memory_space>::accessible;
}

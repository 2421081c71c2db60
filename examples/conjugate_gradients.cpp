// Solves Poisson's equation on a square grid by conjugate gradients. The matrix is known only as a sparse graph: 4 on
// the diagonal, and -1 for each neighbour. The right-hand side is made from a known solution, which checks the result.
#include <Kokkos_Core.hpp>
#include <Kokkos_StaticCrsGraph.hpp>

#include <cstdio>
#include <vector>

namespace {

using Graph = Kokkos::StaticCrsGraph<int, Kokkos::DefaultExecutionSpace>;
using Vector = Kokkos::View<double*>;

Graph grid(int side) {
  std::vector<std::vector<int>> neighbours(side * side);
  for (int point = 0; point < side * side; ++point) {
    if (point >= side) neighbours[point].push_back(point - side);
    if (point % side > 0) neighbours[point].push_back(point - 1);
    if (point % side < side - 1) neighbours[point].push_back(point + 1);
    if (point < side * (side - 1)) neighbours[point].push_back(point + side);
  }
  return Kokkos::create_staticcrsgraph<Graph>("grid", neighbours);
}

// Sets y = A x and returns x . y, in one pass.
double multiply(const Vector& y, const Graph& graph, const Vector& x) {
  double dot = 0;
  Kokkos::parallel_reduce(
      "multiply", graph.numRows(),
      KOKKOS_LAMBDA(int row, double& sum) {
        const auto neighbours = graph.rowConst(row);
        double value = 4 * x(row);
        for (int k = 0; k < neighbours.length; ++k) value -= x(neighbours(k));
        y(row) = value;
        sum += x(row) * value;
      },
      dot);
  return dot;
}

// `x` starts as zero, and `residual` as the right-hand side. Returns the number of steps.
int solve(const Graph& graph, const Vector& x, const Vector& residual) {
  const int n = x.extent_int(0);
  const Vector direction("direction", n), product("product", n);
  double length = 0, squared = 1, goal = 0;
  int steps = 0;
  for (; steps < n; ++steps) {
    const double previous = squared;
    Kokkos::parallel_reduce(
        "advance", n,
        KOKKOS_LAMBDA(int i, double& sum) {
          x(i) += length * direction(i);
          residual(i) -= length * product(i);
          sum += residual(i) * residual(i);
        },
        squared);
    if (steps == 0) goal = 1e-20 * squared;
    if (squared <= goal) break;
    const double turn = squared / previous;
    Kokkos::parallel_for(
        "turn", n, KOKKOS_LAMBDA(int i) { direction(i) = residual(i) + turn * direction(i); });
    length = squared / multiply(product, graph, direction);
  }
  return steps;
}

bool run(int side) {
  const Graph graph = grid(side);
  const int n = side * side;
  const Vector known("known", n), right("right-hand side", n), x("solution", n);
  Kokkos::parallel_for(
      "choose a solution", n, KOKKOS_LAMBDA(int i) { known(i) = Kokkos::sin(0.01 * i); });
  multiply(right, graph, known);

  const int steps = solve(graph, x, right);
  double error = 0;
  Kokkos::parallel_reduce(
      "error", n, KOKKOS_LAMBDA(int i, double& worst) { worst = Kokkos::max(worst, Kokkos::abs(x(i) - known(i))); },
      Kokkos::Max<double>(error));
  std::printf("%d unknowns, %d steps, largest error %.1e: %s\n", n, steps, error, error < 1e-7 ? "right" : "WRONG");
  return error < 1e-7;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  return run(50) ? 0 : 1;
}

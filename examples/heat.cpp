// Heat spreading through a cube whose faces are held at zero, by explicit finite differences.
// It checks itself against the analytic solution, prints the memory bandwidth that it reached, and draws the middle
// plane as heat.ppm.
//
//     heat [points along an edge] [time steps]
#include <Kokkos_Core.hpp>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

namespace {

using Field = Kokkos::View<double***>;
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<3>>;
constexpr double pi = Kokkos::numbers::pi;

// The slowest mode of the unit cube. It keeps its shape and decays as exp(-3 pi^2 t).
KOKKOS_INLINE_FUNCTION double mode(int i, int j, int k, double spacing) {
  return Kokkos::sin(pi * i * spacing) * Kokkos::sin(pi * j * spacing) * Kokkos::sin(pi * k * spacing);
}

void advance(const Box& interior, const Field& next, const Field& now, double rate) {
  Kokkos::parallel_for(
      "heat step", interior, KOKKOS_LAMBDA(int i, int j, int k) {
        const double neighbours = now(i - 1, j, k) + now(i + 1, j, k) + now(i, j - 1, k) + now(i, j + 1, k) +
                                  now(i, j, k - 1) + now(i, j, k + 1);
        next(i, j, k) = now(i, j, k) + rate * (neighbours - 6 * now(i, j, k));
      });
}

// From black at 0 through red and yellow to white at 1.
void draw(const Field& field, const std::filesystem::path& path) {
  const int n = field.extent_int(0);
  const Kokkos::View<double**> plane("middle plane", n, n);
  Kokkos::deep_copy(plane, Kokkos::subview(field, Kokkos::ALL, Kokkos::ALL, n / 2));
  const auto heat = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), plane);

  std::ofstream picture(path, std::ios::binary);
  picture << "P6 " << n << ' ' << n << " 255\n";
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int colour = 0; colour < 3; ++colour)
        picture.put(static_cast<char>(Kokkos::lround(255 * Kokkos::clamp(3 * heat(i, j) - colour, 0.0, 1.0))));
  std::printf("%s %s\n", picture.flush() ? "drew" : "could not write", std::filesystem::absolute(path).c_str());
}

bool solve(int n, int steps) {
  const double spacing = 1.0 / (n - 1);
  const double rate = 0.125;  // the time step over the spacing squared; the scheme is stable up to 1/6
  const Box interior({1, 1, 1}, {n - 1, n - 1, n - 1});
  Field now("temperature", n, n, n);
  Field next("next temperature", n, n, n);
  Kokkos::parallel_for(
      "start", interior, KOKKOS_LAMBDA(int i, int j, int k) { now(i, j, k) = mode(i, j, k, spacing); });

  Kokkos::fence();
  const Kokkos::Timer timer;
  for (int step = 0; step < steps; ++step) {
    advance(interior, next, now, rate);
    std::swap(now, next);
  }
  Kokkos::fence();
  const double seconds = timer.seconds();

  const double exponent = 3 * pi * pi * steps * rate * spacing * spacing;
  const double amplitude = Kokkos::exp(-exponent);
  double error = 0;
  Kokkos::parallel_reduce(
      "error", interior,
      KOKKOS_LAMBDA(int i, int j, int k, double& worst) {
        worst = Kokkos::max(worst, Kokkos::abs(now(i, j, k) - amplitude * mode(i, j, k, spacing)));
      },
      Kokkos::Max<double>(error));

  // The scheme is of second order: the exponent is off by about the spacing squared, relative to itself.
  const double allowed = 2 * exponent * spacing * spacing;
  const double bytes = 2.0 * sizeof(double) * (n - 2) * (n - 2) * (n - 2) * steps;
  std::printf("%d^3 points, %d steps on %s: %.3f s, %.1f GB/s\n", n, steps, Kokkos::DefaultExecutionSpace::name(),
              seconds, bytes / seconds / 1e9);
  std::printf("peak %.6f, largest error %.2e, allowed %.2e: %s\n", amplitude, error, allowed,
              error <= allowed ? "right" : "WRONG");
  draw(now, "heat.ppm");
  return error <= allowed;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 192;
  const long steps = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 100;
  if (n < 3 || n > 10000 || steps < 1 || steps > 1000000000) {
    std::fprintf(stderr, "usage: heat [points along an edge, 3 to 10000] [time steps, 1 or more]\n");
    return 2;
  }
  return solve(static_cast<int>(n), static_cast<int>(steps)) ? 0 : 1;
}

// Particles drift round a ring of cells. Each step sorts them by cell, so that neighbours in memory are neighbours in
// space, and then shares each one's charge between its two nearest grid points. No charge may be lost.
#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>

#include <cstdio>

namespace {

constexpr int cells = 64;

struct Particle {
  double position;  // in cells
  double velocity;
};
using Particles = Kokkos::View<Particle*>;

Particles scattered(int count) {
  const Particles particles("particles", count);
  const Kokkos::Random_XorShift64_Pool<> pool(1);
  Kokkos::parallel_for(
      "scatter", count, KOKKOS_LAMBDA(int i) {
        auto generator = pool.get_state();
        particles(i) = {generator.drand(cells), generator.drand(0, 3)};
        pool.free_state(generator);
      });
  return particles;
}

void drift_and_sort(const Particles& particles, const Kokkos::View<int*>& cell) {
  Kokkos::parallel_for(
      "drift", particles.size(), KOKKOS_LAMBDA(int i) {
        particles(i).position = Kokkos::fmod(particles(i).position + particles(i).velocity, cells);
        cell(i) = static_cast<int>(particles(i).position);
      });
  Kokkos::Experimental::sort_by_key(Kokkos::DefaultExecutionSpace(), cell, particles);
}

void deposit(const Kokkos::View<double*>& charge, const Particles& particles) {
  Kokkos::deep_copy(charge, 0);
  // Many particles add to one point. A ScatterView makes that safe, with atomics or with a copy for each thread.
  const auto scatter = Kokkos::Experimental::create_scatter_view(charge);
  Kokkos::parallel_for(
      "deposit", particles.size(), KOKKOS_LAMBDA(int i) {
        const int left = static_cast<int>(particles(i).position);
        const double right_share = particles(i).position - left;
        auto add = scatter.access();
        add(left) += 1 - right_share;
        add((left + 1) % cells) += right_share;
      });
  Kokkos::Experimental::contribute(charge, scatter);
}

bool run(int count, int steps) {
  const Particles particles = scattered(count);
  const Kokkos::View<int*> cell("cell", count);
  const Kokkos::View<double*> charge("charge", cells);
  for (int step = 0; step < steps; ++step) {
    drift_and_sort(particles, cell);
    deposit(charge, particles);
  }

  double total = 0;
  int misplaced = 0;
  Kokkos::parallel_reduce(
      "total charge", cells, KOKKOS_LAMBDA(int i, double& sum) { sum += charge(i); }, total);
  Kokkos::parallel_reduce(
      "order", count - 1,
      KOKKOS_LAMBDA(int i, int& sum) { sum += Kokkos::floor(particles(i).position) > particles(i + 1).position; },
      misplaced);
  const bool right = Kokkos::abs(total - count) < 1e-9 * count && misplaced == 0;
  std::printf("%d particles, %d out of order, charge %.6f: %s\n", count, misplaced, total, right ? "right" : "WRONG");
  return right;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  return run(20'000, 5) ? 0 : 1;
}

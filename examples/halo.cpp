// Heat flow on a periodic square, whose rows are shared among MPI ranks. One instance computes and exchanges a rank's
// outer rows while another computes the rest. The result has the same bits on any number of ranks.
#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <granum/reproducible_sum.hpp>

#include <cstdio>
#include <utility>
#include <vector>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
// A rank's own rows, between one row of each neighbour.
using Field = Kokkos::View<double**, Kokkos::LayoutRight>;
// In host memory, so that MPI need not know about GPUs.
using Message = Kokkos::View<double*, Kokkos::LayoutRight, Kokkos::SharedHostPinnedSpace>;
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>;
using Energy = granum::ReproducibleSum<double>;

constexpr int side = 512;
constexpr int steps = 100;
constexpr double rate = 0.2;
constexpr double wave_number = 2 * Kokkos::numbers::pi / side;

void diffuse(const Exec& exec, const Field& next, const Field& now, int first_row, int end_row) {
  Kokkos::parallel_for(
      "diffuse", Box(exec, {first_row, 0}, {end_row, side}), KOKKOS_LAMBDA(int i, int j) {
        const double around = now(i - 1, j) + now(i + 1, j) + now(i, (j + side - 1) % side) + now(i, (j + 1) % side);
        next(i, j) = now(i, j) + rate * (around - 4 * now(i, j));
      });
}

// One of a rank's two borders.
struct Border {
  int neighbour;
  int own_row;
  int halo_row;
  Message outgoing = Message("outgoing", side);
  Message incoming = Message("incoming", side);
};

Energy solve(int rank, int ranks) {
  const int first = side * rank / ranks;
  const int rows = side * (rank + 1) / ranks - first;
  Field now("now", rows + 2, side);
  Field next("next", rows + 2, side);
  Kokkos::parallel_for(
      "start", Box({0, 0}, {rows + 2, side}), KOKKOS_LAMBDA(int i, int j) {
        now(i, j) = Kokkos::sin(wave_number * ((first + i - 1 + side) % side)) * Kokkos::sin(wave_number * j);
      });
  Kokkos::fence();

  const auto [outer, inner] = Kokkos::Experimental::partition_space(Exec(), 1, 15);
  const Border borders[] = {{(rank + ranks - 1) % ranks, 1, 0}, {(rank + 1) % ranks, rows, rows + 1}};
  for (int step = 0; step < steps; ++step) {
    for (const Border& border : borders) {
      diffuse(outer, next, now, border.own_row, border.own_row + 1);
      Kokkos::deep_copy(outer, border.outgoing, Kokkos::subview(next, border.own_row, Kokkos::ALL));
    }
    outer.fence();

    // The tag tells the two borders apart where they have the same neighbour.
    MPI_Request requests[4];
    for (int b = 0; b < 2; ++b) {
      const Border& border = borders[b];
      MPI_Irecv(border.incoming.data(), side, MPI_DOUBLE, border.neighbour, 1 - b, MPI_COMM_WORLD, &requests[b]);
      MPI_Isend(border.outgoing.data(), side, MPI_DOUBLE, border.neighbour, b, MPI_COMM_WORLD, &requests[2 + b]);
    }
    diffuse(inner, next, now, 2, rows);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    for (const Border& border : borders)
      Kokkos::deep_copy(outer, Kokkos::subview(next, border.halo_row, Kokkos::ALL), border.incoming);
    Kokkos::fence();
    std::swap(now, next);
  }

  Energy energy;
  Kokkos::parallel_reduce(
      "energy", Box({1, 0}, {rows + 1, side}),
      KOKKOS_LAMBDA(int i, int j, Energy& sum) { sum += now(i, j) * now(i, j); }, energy);
  return energy;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > side / 2) {
    std::fprintf(stderr, "halo: %d ranks are too many for %d rows; start at most %d\n", ranks, side, side / 2);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  Kokkos::initialize(argc, argv);
  const Energy own = solve(rank, ranks);
  Kokkos::finalize();

  std::vector<Energy> parts(ranks);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, parts.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);
  MPI_Finalize();
  Energy total;
  for (const Energy& part : parts) total += part;

  // The starting wave keeps its shape, and shrinks by one factor in each step.
  const double factor = 1 - 4 * rate * (1 - Kokkos::cos(wave_number));
  const double expected = side * side / 4.0 * Kokkos::pow(factor, 2 * steps);
  if (rank == 0) std::printf("energy %.17g, expected %.10g\n", total.value(), expected);
  return Kokkos::abs(total.value() - expected) < 1e-11 * expected ? 0 : 1;
}

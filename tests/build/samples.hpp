// What the manual's samples take as given.
#pragma once

#include <Kokkos_Core.hpp>

extern const int n, seed, step, steps;
extern const Kokkos::DefaultExecutionSpace exec;
extern Kokkos::View<double*> x, y, e, m, mass, mass_of_run;
extern Kokkos::View<int*> bin, cell, cell_of_run, counts, id, offsets;
extern Kokkos::View<double**> u, to, from;
extern Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> pinned;
extern Kokkos::View<double> norm;
extern Kokkos::View<double**, Kokkos::LayoutRight> a;
using Team = Kokkos::TeamPolicy<>::member_type;

struct Update {
  void operator()(int) const;
  void operator()(int, double&) const;
};
extern const Update update_left, update_right, residual;

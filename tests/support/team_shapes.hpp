// Team sizes and vector lengths worth trying on a space.
#pragma once

#include <vector>

#include "every_space.hpp"

namespace test {

template <class Exec>
using Member = typename Kokkos::TeamPolicy<Exec>::member_type;

// Sizes that are no power of two, short warps, and several warps.
template <class Exec>
std::vector<Kokkos::TeamPolicy<Exec>> team_shapes(int league_size) {
  std::vector<Kokkos::TeamPolicy<Exec>> shapes{{league_size, Kokkos::AUTO}, {league_size, Kokkos::AUTO, 8}};
  const std::pair<int, int> sizes[] = {{1, 1}, {1, 32}, {2, 4}, {3, 1}, {4, 16}, {10, 8}, {33, 1}, {100, 2}};
  for (const auto& [size, lanes] : sizes)
    if (size <= Exec::concurrency()) shapes.emplace_back(league_size, size, lanes);
  return shapes;
}

// Runs `holds` on every lane of every member, in each shape.
template <class Exec, class Predicate>
void expect_in_every_team(const Predicate& holds, int league_size = 5) {
  const Kokkos::View<int, Exec> failures("failures");
  for (const auto& shape : team_shapes<Exec>(league_size)) {
    Kokkos::deep_copy(failures, 0);
    Kokkos::parallel_for(
        shape, KOKKOS_LAMBDA(const Member<Exec>& team) {
          if (!holds(team)) Kokkos::atomic_inc(&failures());
        });
    EXPECT_EQ(value_of(failures), 0) << "teams of " << shape.team_size() << " x " << shape.impl_vector_length();
  }
}

}  // namespace test

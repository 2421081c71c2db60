// The standard algorithms, for instances and for teams.
#pragma once

#include <Kokkos_Core.hpp>
#include <granum/algorithms/standard.hpp>

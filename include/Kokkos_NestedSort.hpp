// Sorting by a team or by one of its threads.
#pragma once

#include <Kokkos_Core.hpp>
#include <granum/sort/nested.hpp>

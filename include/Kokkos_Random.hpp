// Random number generators, their pools and fill_random.
#pragma once

#include <Kokkos_Core.hpp>
#include <granum/random/fill.hpp>

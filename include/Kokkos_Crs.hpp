// Crs and its builders.
#pragma once

#include <Kokkos_Core.hpp>

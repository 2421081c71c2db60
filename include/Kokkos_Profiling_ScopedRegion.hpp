// Kokkos::Profiling::ScopedRegion.
#pragma once

#include <granum/runtime/tools.hpp>

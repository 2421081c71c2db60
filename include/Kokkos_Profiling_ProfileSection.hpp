// Kokkos::Profiling::ProfilingSection.
#pragma once

#include <granum/runtime/tools.hpp>

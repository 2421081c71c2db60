// Graphs of kernels.
#pragma once

#include <Kokkos_Core.hpp>
#include <granum/graph/graph.hpp>

// Private in Kokkos, but Kokkos Kernels includes it.
#pragma once

#include <granum/base/failure.hpp>

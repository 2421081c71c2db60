// The one CUDA kernel, through which every driver runs.
#pragma once

#include <granum/backend/cuda/registration.hpp>

// clang 19 does not know the attribute.
#if defined(__NVCC__) || __has_attribute(grid_constant)
#define GRANUM_GRID_CONSTANT __grid_constant__
#else
#define GRANUM_GRID_CONSTANT
#endif

namespace granum::detail::cuda {

// The functor is an argument of its own, so the launch takes its bytes where they are and no View is copied.
template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
__global__ void __launch_bounds__(MaxThreads, MinBlocks)
    kernel(const GRANUM_GRID_CONSTANT Driver driver, const GRANUM_GRID_CONSTANT Functor functor) {
  driver(functor);
}

}  // namespace granum::detail::cuda

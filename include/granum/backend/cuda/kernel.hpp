// The one CUDA kernel, through which every driver runs.
#pragma once

#include <cstddef>

namespace granum::detail::gpu {

// All that CUDA allows: a functor in the arguments is read faster than one in global memory.
inline constexpr std::size_t max_argument_bytes = 32764;

// The functor is an argument of its own, so the launch takes its bytes where they are and no View is copied.
// Launch bounds of 0 set no bound.
template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
__global__ void __launch_bounds__(MaxThreads, MinBlocks)
    kernel(const __grid_constant__ Driver driver, const __grid_constant__ Functor functor) {
  driver(functor);
}

template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
const void* kernel_entry() {
  return reinterpret_cast<const void*>(&kernel<Driver, Functor, MaxThreads, MinBlocks>);
}

}  // namespace granum::detail::gpu

// The GPU back end of this build.
#pragma once

#include <granum/backend/cuda/primitives.hpp>

// A file that only the host compiler sees may name GPU spaces, but cannot launch on them.
#ifdef __CUDACC__
#include <granum/backend/cuda/kernel.hpp>
#else
namespace granum::detail::gpu {

inline constexpr std::size_t max_argument_bytes = ~std::size_t{0};

template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
const void* kernel_entry() {
  static_assert(sizeof(Functor) == 0,
                "this file launches a GPU kernel but nvcc does not compile it; link its target to Kokkos::kokkos");
  return nullptr;
}

}  // namespace granum::detail::gpu
#endif

// The GPU back end of this build.
#pragma once

#include <granum/config.hpp>

#if defined(KOKKOS_ENABLE_CHECKED)
#include <granum/backend/checked/primitives.hpp>
#elif defined(__CUDACC__)
#include <granum/backend/cuda/kernel.hpp>
#include <granum/backend/cuda/primitives.hpp>
#else
#include <granum/backend/cuda/primitives.hpp>

// A file that only the host compiler sees may name GPU spaces, but cannot launch on them.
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

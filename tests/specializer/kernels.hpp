// Kernels whose PTX the tests read. Reading, rewriting and assembling it needs no GPU.
#pragma once

#include <gmock/gmock.h>

#include <Kokkos_Core.hpp>

#include "cuda/specialize/refusal.hpp"
#include "cuda/specialize/registry.hpp"

namespace specializer_test {

namespace cuda = granum::detail::cuda;
namespace gpu = granum::detail::gpu;

inline constexpr int architectures[] = {__CUDA_ARCH_LIST__};
inline constexpr int architecture = architectures[0] / 10;

struct CallOnce {
  template <class Functor>
  __device__ void operator()(const Functor& functor) const {
    functor();
  }
};

template <class Functor, class Driver = CallOnce>
cuda::Ptx ptx_of() {
  return cuda::copy_of_kernel(granum::detail::Gpu::kernel_entry<Driver, Functor, 0, 0>(), architecture);
}

template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const cuda::Refusal& refusal) {
    return refusal.what();
  }
  return "none";
}

// other_flags.cpp has these two as well, and is compiled with --use_fast_math.
struct Quotient {
  __device__ void operator()() const { x[0] /= x[1]; }
  float* x;
};
struct Countdown {
  __device__ void operator()() const {
    while (*count > 0) Kokkos::printf("%d\n", --*count);
  }
  int* count;
};

}  // namespace specializer_test

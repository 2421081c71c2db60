// The words of CUDA C++ that programs use inside Kokkos kernels, for Checked when it is presented as Cuda.
#pragma once

// NOLINTBEGIN: the names are CUDA's.
#define __host__
// Only a function can have this attribute, so a __device__ variable does not compile. clang refuses it on a lambda.
#ifdef __clang__
#define __device__
#else
#define __device__ __attribute__((no_instrument_function))
#endif
#define __forceinline__ inline
#define __global__ \
  _Pragma("GCC error \"Checked runs only Kokkos kernels; leave this one out #ifdef KOKKOS_ENABLE_CHECKED\"")
#define __shared__ _Pragma("GCC error \"Checked has no __shared__ variables; use team scratch\"")
#define __constant__ _Pragma("GCC error \"Checked has no __constant__ variables; use a View, or capture the value\"")

struct dim3 {
  constexpr dim3(unsigned first = 1, unsigned second = 1, unsigned third = 1) : x(first), y(second), z(third) {}
  unsigned x, y, z;
};

namespace granum::detail::checked {

dim3 thread_index() noexcept;
dim3 block_shape() noexcept;

}  // namespace granum::detail::checked

#define threadIdx ::granum::detail::checked::thread_index()
#define blockDim ::granum::detail::checked::block_shape()

inline namespace granum_cuda {

void __syncthreads() noexcept;
int __syncthreads_count(int predicate) noexcept;
int __syncthreads_and(int predicate) noexcept;
int __syncthreads_or(int predicate) noexcept;
void __threadfence() noexcept;

}  // namespace granum_cuda
// NOLINTEND

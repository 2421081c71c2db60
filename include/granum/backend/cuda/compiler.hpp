// The compiler macros for a CUDA compiler.
#pragma once

// Programs test its CUDA_VERSION without including it, and would silently take their oldest branch.
#include <cuda.h>

// HIP's NVIDIA platform.
#ifdef KOKKOS_ENABLE_HIP
#include <hip/hip_runtime.h>
#endif

#define KOKKOS_ENABLE_PRAGMA_UNROLL 1

#define GRANUM_HOST __host__
#define GRANUM_DEVICE __device__

#ifdef __CUDA_ARCH__
#define GRANUM_DEVICE_PASS
#include <granum/backend/cuda/intrinsics.hpp>
// clang declares nan and nanf for kernels, but does not define them.
#ifndef __NVCC__
#define GRANUM_LACKS_NAN
#endif
#endif

#ifdef __NVCC__
#define KOKKOS_COMPILER_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ * 10)
#define GRANUM_ALLOW_HOST_CALLS _Pragma("nv_exec_check_disable")
#define GRANUM_IS_DEVICE_LAMBDA(Functor) __nv_is_extended_device_lambda_closure_type(Functor)
#define GRANUM_BEGIN_LONG_DOUBLE _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 20208")
#define GRANUM_END_LONG_DOUBLE _Pragma("nv_diagnostic pop")
// nvcc does not pass g++'s pragma on.
#ifndef __clang__
#define GRANUM_INDEPENDENT_ITERATIONS
#endif
#endif

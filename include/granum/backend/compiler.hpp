// The macros that depend on which compiler reads the file. backend/interface.hpp lists them.
#pragma once

#include <granum/backend/checked/hooks.hpp>

#if defined(__HIP__)
#include <granum/backend/hip/compiler.hpp>
#elif defined(__CUDACC__)
#include <granum/backend/cuda/compiler.hpp>
#endif
#include <granum/backend/host/compiler.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && defined(KOKKOS_ENABLE_CHECKED)
#include <granum/backend/checked/cuda/compiler.hpp>
#endif

// Some files of this build may be compiled for a GPU. It is the same in all files, so a type's layout may depend on it.
#if defined(GRANUM_HAS_GPU) && !defined(KOKKOS_ENABLE_CHECKED)
#define GRANUM_HAS_DEVICE_COMPILER
#endif

// The number by which tools know the GPU back end.
#ifdef KOKKOS_ENABLE_HIP
#define GRANUM_GPU_TOOL_ID 3
#else
#define GRANUM_GPU_TOOL_ID 2
#endif

// With this attribute nvcc lays a class out differently for the device, so a kernel would read its members wrongly.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define GRANUM_NO_UNIQUE_ADDRESS
#else
#define GRANUM_NO_UNIQUE_ADDRESS [[no_unique_address]]
#endif

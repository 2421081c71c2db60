// The macros that depend on which compiler reads the file. backend/interface.hpp lists them.
#pragma once

#include <granum/backend/checked/hooks.hpp>

#ifdef __CUDACC__
#include <granum/backend/cuda/compiler.hpp>
#else
#include <granum/backend/host/compiler.hpp>
#endif

#if defined(KOKKOS_ENABLE_CUDA) && defined(KOKKOS_ENABLE_CHECKED)
#include <granum/backend/checked/cuda/compiler.hpp>
#endif

// Some files of this build may be compiled for a GPU. It is the same in all files, so a type's layout may depend on it.
#if defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_CHECKED)
#define GRANUM_HAS_DEVICE_COMPILER
#endif

// With this attribute nvcc lays a class out differently for the device, so a kernel would read its members wrongly.
#ifdef KOKKOS_ENABLE_CUDA
#define GRANUM_NO_UNIQUE_ADDRESS
#else
#define GRANUM_NO_UNIQUE_ADDRESS [[no_unique_address]]
#endif

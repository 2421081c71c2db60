// Lets a test that calls the GPU's runtime be written once, in CUDA's names. Such tests stand under TEST_VENDOR.
#pragma once

#include <Kokkos_Macros.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define TEST_VENDOR
#endif

#ifdef KOKKOS_ENABLE_HIP
#include "hip/spelling.hpp"

#define cuda_device hip_device
#define cuda_device_prop hip_device_prop
#define cuda_stream hip_stream
#define cudaPointerAttributes hipPointerAttribute_t
#define cudaPointerGetAttributes hipPointerGetAttributes
#define cudaStreamCaptureModeGlobal hipStreamCaptureModeGlobal
#define cudaStreamCreateWithFlags hipStreamCreateWithFlags
#ifdef __HIP_PLATFORM_AMD__
#define cudaStreamNonBlocking hipStreamNonBlocking
#endif
#endif

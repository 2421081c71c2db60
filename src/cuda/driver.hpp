// Calls CUDA's driver. Its functions are looked up at run time, so that programs need not link that library. Unlike the
// runtime's, they leave the program's cudaGetLastError as it is.
#pragma once

#include <cuda.h>

#include "cuda_hip/errors.hpp"

namespace granum::detail::cuda {

inline void* find_in_driver(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  // NVIDIA's driver refuses a version newer than its own, and the toolkit's version may be newer.
  constexpr unsigned oldest_version = 12000;
  const cudaError_t result = cudaGetDriverEntryPointByVersion(name, &function, oldest_version, cudaEnableDefault);
#else
  const cudaError_t result = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  cuda_hip::check(result, "looking up the driver");
  return function;
}

}  // namespace granum::detail::cuda

#define GRANUM_DRIVER(name)                                                                                     \
  [] {                                                                                                          \
    static const auto found = reinterpret_cast<decltype(&name)>(::granum::detail::cuda::find_in_driver(#name)); \
    return found;                                                                                               \
  }()

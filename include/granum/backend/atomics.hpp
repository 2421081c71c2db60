// The atomic instructions of the side being compiled, under the name `Atomics`.
#pragma once

#if defined(__HIP__)
#include <granum/backend/hip/atomics.hpp>
#elif defined(__CUDACC__)
#include <granum/backend/cuda/atomics.hpp>
#endif
#ifndef GRANUM_DEVICE_PASS
#include <granum/backend/host/atomics.hpp>
#endif

namespace granum::detail {

#if !defined(GRANUM_DEVICE_PASS)
using Atomics = host::Atomics;
#elif defined(__HIP__)
using Atomics = hip::Atomics;
#else
using Atomics = cuda::Atomics;
#endif

// Both passes call this for every type whose atomics may take a lock, so that the back end can set its locks up.
template <class T>
KOKKOS_FUNCTION void may_take_lock() {
#if defined(__CUDACC__) || defined(__HIP__)
  cuda_hip::enrol_for_locks<T>();
#endif
}

}  // namespace granum::detail

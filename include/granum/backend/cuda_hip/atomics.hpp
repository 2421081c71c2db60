// What the atomics of NVIDIA's and AMD's GPUs share.
#pragma once

#include <granum/atomic/common.hpp>
#include <granum/backend/cuda_hip/locks.hpp>
#include <granum/base/failure.hpp>

#ifdef GRANUM_DEVICE_PASS
namespace granum::detail::cuda_hip {

template <AtomicOp op, class T>
inline constexpr bool has_instruction =
    (sizeof(T) == 4 || sizeof(T) == 8) &&
    (op == AtomicOp::add || op == AtomicOp::sub
         ? std::is_arithmetic_v<T>
         : std::is_integral_v<T> && (op == AtomicOp::min || op == AtomicOp::max || op == AtomicOp::bit_and ||
                                     op == AtomicOp::bit_or || op == AtomicOp::bit_xor));

template <class T>
__device__ unsigned* lock_for(const T* address) {
  unsigned* const locks = device_locks<T>();
  if (!locks) Kokkos::abort("an atomic operation needs a lock, but Kokkos is not initialized on this device");
  std::uint64_t key = reinterpret_cast<std::uintptr_t>(address);
  // Every block sees its shared memory at the same addresses.
  if (Intrinsics::is_in_shared_memory(address))
    key += std::uint64_t(blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) << 20;
  return locks + lock_index(key, device_lock_bits);
}

}  // namespace granum::detail::cuda_hip
#endif

// Single instructions of AMD's GPUs that portable functions use in the device pass.
#pragma once

#include <cstdint>

namespace granum::detail::hip {

struct Intrinsics {
  [[noreturn]] __device__ static void trap() { __builtin_trap(); }
  // An assertion reaches stderr even though the kernel dies.
  [[noreturn]] __device__ static void abort(const char* message) {
    __assert_fail(message, "Kokkos::abort", 0, "a kernel");
    trap();
  }
  __device__ static std::uint64_t clock_ticks() { return clock64(); }
  __device__ static bool is_in_shared_memory(const void* address) {
    return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)address);
  }

  template <class T>
  __device__ static int popcount(T x) {
    return __builtin_popcountll(x);
  }
  template <class T>
  __device__ static int bit_width(T x) {
    return x == 0 ? 0 : 64 - __builtin_clzll(x);
  }

  __device__ static float half_to_float(std::uint16_t bits) { return __builtin_bit_cast(_Float16, bits); }
  __device__ static std::uint16_t float_to_half(float x) { return __builtin_bit_cast(std::uint16_t, _Float16(x)); }
};

}  // namespace granum::detail::hip

namespace granum::detail {
using Intrinsics = hip::Intrinsics;
}

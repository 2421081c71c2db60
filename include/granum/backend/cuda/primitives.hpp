// The GPU primitives in CUDA. backend/interface.hpp says what each one does.
#pragma once

#include <granum/backend/cuda_hip/primitives.hpp>

#ifdef __CUDACC__
#include <granum/backend/cuda/kernel.hpp>
#endif

namespace granum::detail::cuda {

struct Primitives : cuda_hip::CommonPrimitives {
  using LaneMask = std::uint32_t;
  static constexpr unsigned warp_width = 32;
  // All that CUDA allows: a functor in the arguments is read faster than one in global memory.
  static constexpr std::size_t max_argument_bytes = 32764;

  // The compiler writes mov.u32. So the specializer can tell these reads from those that show a program its team.
  KOKKOS_FORCEINLINE_FUNCTION static unsigned thread_y() {
    GRANUM_DEVICE_ONLY(unsigned y; asm("mov.s32 %0, %%tid.y;" : "=r"(y)); __builtin_assume(y < 1024); return y);
  }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned threads_y() {
    GRANUM_DEVICE_ONLY(unsigned y; asm("mov.s32 %0, %%ntid.y;" : "=r"(y)); __builtin_assume(y - 1 < 1024); return y);
  }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned lane() {
    GRANUM_DEVICE_ONLY(unsigned place; asm("mov.u32 %0, %%laneid;" : "=r"(place)); return place);
  }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned hardware_thread() {
    unsigned sm = 0;
    unsigned sms = 0;
    unsigned warp = 0;
#ifdef __CUDA_ARCH__
    asm("mov.u32 %0, %%smid;" : "=r"(sm));
    asm("mov.u32 %0, %%nsmid;" : "=r"(sms));
    asm volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
#endif
    return (warp * sms + sm) * warp_width + lane();
  }

  KOKKOS_FORCEINLINE_FUNCTION static void sync_lanes([[maybe_unused]] LaneMask mask) {
    GRANUM_DEVICE_ONLY(__syncwarp(mask));
  }
  KOKKOS_FORCEINLINE_FUNCTION static void expect_converged(LaneMask) {}
  KOKKOS_FORCEINLINE_FUNCTION static bool is_warp_converged() {
    GRANUM_DEVICE_ONLY(return __activemask() == ~LaneMask{0});
  }
  template <unsigned Count>
  KOKKOS_FORCEINLINE_FUNCTION static void shuffle_words([[maybe_unused]] LaneMask mask,
                                                        [[maybe_unused]] std::uint32_t (&words)[Count],
                                                        [[maybe_unused]] unsigned source) {
    GRANUM_DEVICE_ONLY(for (std::uint32_t& word : words) word = __shfl_sync(mask, word, static_cast<int>(source)));
  }
  KOKKOS_FORCEINLINE_FUNCTION static LaneMask ballot([[maybe_unused]] LaneMask mask, [[maybe_unused]] bool vote) {
    GRANUM_DEVICE_ONLY(return __ballot_sync(mask, vote));
  }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned highest_bit([[maybe_unused]] LaneMask bits) {
    GRANUM_DEVICE_ONLY(return 31 - __clz(static_cast<int>(bits)));
  }

  KOKKOS_FORCEINLINE_FUNCTION static unsigned increment_wrapping([[maybe_unused]] std::uint32_t* counter,
                                                                 [[maybe_unused]] unsigned total) {
    GRANUM_DEVICE_ONLY(return atomicInc(counter, total - 1));
  }
  template <class Word>
  KOKKOS_FORCEINLINE_FUNCTION static Word load_relaxed([[maybe_unused]] Word* word) {
    Word seen = 0;
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Word) == 8)
      asm volatile("ld.relaxed.gpu.b64 %0, [%1];" : "=l"(seen) : "l"(word) : "memory");
    else
      asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(word) : "memory");
#endif
    return seen;
  }
  KOKKOS_FORCEINLINE_FUNCTION static void load_relaxed_pair([[maybe_unused]] const void* pair,
                                                            [[maybe_unused]] std::uint64_t& low,
                                                            [[maybe_unused]] std::uint64_t& high) {
    GRANUM_DEVICE_ONLY(asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                                    : "=l"(low), "=l"(high)
                                    : "l"(pair)
                                    : "memory"));
  }
  KOKKOS_FORCEINLINE_FUNCTION static void store_relaxed([[maybe_unused]] std::uint64_t* word,
                                                        [[maybe_unused]] std::uint64_t value) {
    GRANUM_DEVICE_ONLY(asm volatile("st.relaxed.gpu.b64 [%0], %1;" ::"l"(word), "l"(value) : "memory"));
  }
  KOKKOS_FORCEINLINE_FUNCTION static bool is_global([[maybe_unused]] const void* address) {
    GRANUM_DEVICE_ONLY(return __isGlobal(address) != 0);
  }

  template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
  static const void* kernel_entry() {
#ifdef __CUDACC__
    return reinterpret_cast<const void*>(&kernel<Driver, Functor, MaxThreads, MinBlocks>);
#else
    return missing_kernel<Functor>();
#endif
  }
};

}  // namespace granum::detail::cuda

namespace granum::detail {
using Gpu = cuda::Primitives;
}

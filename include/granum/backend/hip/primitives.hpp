// The GPU primitives on AMD's GPUs, whose warps are called wavefronts. backend/interface.hpp says what each one does.
#pragma once

#include <granum/backend/cuda_hip/primitives.hpp>

namespace granum::detail::hip {

#ifdef __HIP__
// clang warns of a kernel that gets too many registers for its bound. prepare_kernel gives that one smaller blocks.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
// No launch bound means that any block may be launched. AMD's compiler counts wavefronts where NVIDIA's counts blocks.
template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
__global__ void __launch_bounds__(MaxThreads != 0 ? MaxThreads : 1024, MinBlocks)
    kernel(const Driver driver, const Functor functor) {
  driver(functor);
}
#pragma clang diagnostic pop
#endif

struct Primitives : cuda_hip::CommonPrimitives {
  // A program may hold code for both widths. The host pass knows only the narrowest.
#if !defined(GRANUM_DEVICE_PASS)
  static constexpr unsigned warp_width = GRANUM_NARROWEST_WARP;
#elif defined(__GFX9__)
  static constexpr unsigned warp_width = 64;
#else
  static constexpr unsigned warp_width = 32;
#endif
  using LaneMask = std::conditional_t<warp_width == 64, std::uint64_t, std::uint32_t>;
  // The limit is 4 KiB, of which the runtime takes up to 256 bytes.
  static constexpr std::size_t max_argument_bytes = 3840;

  KOKKOS_FORCEINLINE_FUNCTION static unsigned lane() { GRANUM_DEVICE_ONLY(return __lane_id()); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned hardware_thread() {
    return (block_index() * threads_y() + thread_y()) * threads_x() + thread_x();
  }

  // The lanes run each instruction together, so a mask selects none, and this only keeps accesses in order.
  KOKKOS_FORCEINLINE_FUNCTION static void sync_lanes(LaneMask) {
    GRANUM_DEVICE_ONLY(__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"); __builtin_amdgcn_wave_barrier();
                       __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"));
  }
  KOKKOS_FORCEINLINE_FUNCTION static void expect_converged(LaneMask) {}
  KOKKOS_FORCEINLINE_FUNCTION static bool is_warp_converged() { return active_ballot(true) == ~LaneMask{0}; }
  template <unsigned Count>
  KOKKOS_FORCEINLINE_FUNCTION static void shuffle_words(LaneMask, std::uint32_t (&words)[Count], unsigned source) {
    for (std::uint32_t& word : words) word = from_lane(word, source % warp_width);
  }
  KOKKOS_FORCEINLINE_FUNCTION static LaneMask ballot(LaneMask mask, bool vote) { return active_ballot(vote) & mask; }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned highest_bit(LaneMask bits) { return 63 - __builtin_clzll(bits); }

  KOKKOS_FORCEINLINE_FUNCTION static LaneMask active_ballot([[maybe_unused]] bool vote) {
    GRANUM_DEVICE_ONLY(return static_cast<LaneMask>(__ballot(vote)));
  }
  KOKKOS_FORCEINLINE_FUNCTION static LaneMask active_match(const void* key) {
    const auto mine = reinterpret_cast<std::uintptr_t>(key);
    LaneMask matches = 0;
    for (LaneMask left = active_ballot(true); left != 0;) {
      const unsigned leader = highest_bit(left);
      const std::uint64_t theirs = std::uint64_t{from_lane(mine >> 32, leader)} << 32 | from_lane(mine, leader);
      const LaneMask group = active_ballot(theirs == mine);
      if (theirs == mine) matches = group;
      left &= ~group;
    }
    return matches;
  }

  KOKKOS_FORCEINLINE_FUNCTION static unsigned increment_wrapping([[maybe_unused]] std::uint32_t* counter,
                                                                 [[maybe_unused]] unsigned total) {
    GRANUM_DEVICE_ONLY(const unsigned count = atomicAdd(counter, 1U); if (count == total - 1) atomicExch(counter, 0U);
                       return count);
  }
  template <class Word>
  KOKKOS_FORCEINLINE_FUNCTION static Word load_relaxed([[maybe_unused]] const Word* word) {
    GRANUM_DEVICE_ONLY(return __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT));
  }
  // No atomic load is that wide.
  KOKKOS_FORCEINLINE_FUNCTION static void load_relaxed_pair(const void* pair, std::uint64_t& low, std::uint64_t& high) {
    low = load_relaxed(static_cast<const std::uint64_t*>(pair));
    high = load_relaxed(static_cast<const std::uint64_t*>(pair) + 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void store_relaxed([[maybe_unused]] std::uint64_t* word,
                                                        [[maybe_unused]] std::uint64_t value) {
    GRANUM_DEVICE_ONLY(__hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT));
  }
  KOKKOS_FORCEINLINE_FUNCTION static bool is_global([[maybe_unused]] const void* address) {
    GRANUM_DEVICE_ONLY(return !Intrinsics::is_in_shared_memory(address) &&
                              !__builtin_amdgcn_is_private((const __attribute__((address_space(0))) void*)address));
  }

  template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
  static const void* kernel_entry() {
#ifdef __HIP__
    return reinterpret_cast<const void*>(&kernel<Driver, Functor, MaxThreads, MinBlocks>);
#else
    return missing_kernel<Functor>();
#endif
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t from_lane([[maybe_unused]] std::uint32_t word,
                                                             [[maybe_unused]] unsigned source) {
    GRANUM_DEVICE_ONLY(return __builtin_amdgcn_ds_bpermute(4 * source, word));
  }
};

}  // namespace granum::detail::hip

namespace granum::detail {
using Gpu = hip::Primitives;
}

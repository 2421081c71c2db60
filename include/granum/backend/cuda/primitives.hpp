// What the GPU engine asks of a back end, in CUDA. Portable functions call these, so they exist in the host pass too,
// where they are never run.
#pragma once

#include <cstddef>
#include <cstdint>

#include <granum/runtime/gpu.hpp>

#ifdef __CUDA_ARCH__
#define GRANUM_CUDA_ONLY(...) __VA_ARGS__
#else
#define GRANUM_CUDA_ONLY(...) __builtin_trap()
#endif

namespace granum::detail::gpu {

inline constexpr unsigned warp_width = 32;
// One bit for each lane of a warp.
using LaneMask = std::uint32_t;

// A block is `rows` rows of `lanes` threads. In a team, a row is a member and its threads are its vector lanes.
KOKKOS_FORCEINLINE_FUNCTION unsigned lane() { GRANUM_CUDA_ONLY(return threadIdx.x); }
KOKKOS_FORCEINLINE_FUNCTION unsigned lanes() { GRANUM_CUDA_ONLY(return blockDim.x); }
KOKKOS_FORCEINLINE_FUNCTION unsigned row() { GRANUM_CUDA_ONLY(return threadIdx.y); }
KOKKOS_FORCEINLINE_FUNCTION unsigned rows() { GRANUM_CUDA_ONLY(return blockDim.y); }
KOKKOS_FORCEINLINE_FUNCTION unsigned block() { GRANUM_CUDA_ONLY(return blockIdx.x); }
KOKKOS_FORCEINLINE_FUNCTION unsigned blocks() { GRANUM_CUDA_ONLY(return gridDim.x); }

// The thread's place in its warp, whatever the block's shape.
KOKKOS_FORCEINLINE_FUNCTION unsigned lane_in_warp() {
  unsigned place = 0;
#ifdef __CUDA_ARCH__
  asm("mov.u32 %0, %%laneid;" : "=r"(place));
#endif
  return place;
}
// Whether all lanes of the warp happen to be at this instruction together.
KOKKOS_FORCEINLINE_FUNCTION bool is_warp_converged() { GRANUM_CUDA_ONLY(return __activemask() == ~LaneMask{0}); }
// Whether other threads can reach the address, as they cannot a thread's stack.
KOKKOS_FORCEINLINE_FUNCTION bool is_global([[maybe_unused]] const void* address) {
  GRANUM_CUDA_ONLY(return __isGlobal(address) != 0);
}

// A number that threads running at the same time rarely share.
KOKKOS_FORCEINLINE_FUNCTION unsigned hardware_thread() {
  unsigned sm = 0;
  unsigned sms = 0;
  unsigned warp = 0;
#ifdef __CUDA_ARCH__
  asm("mov.u32 %0, %%smid;" : "=r"(sm));
  asm("mov.u32 %0, %%nsmid;" : "=r"(sms));
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
#endif
  return (warp * sms + sm) * warp_width + lane_in_warp();
}

KOKKOS_FORCEINLINE_FUNCTION void sync_block() { GRANUM_CUDA_ONLY(__syncthreads()); }
// A barrier that tells every thread whether any of them passed true.
KOKKOS_FORCEINLINE_FUNCTION bool sync_block_any([[maybe_unused]] bool mine) {
  GRANUM_CUDA_ONLY(return __syncthreads_or(mine) != 0);
}
KOKKOS_FORCEINLINE_FUNCTION void sync_lanes([[maybe_unused]] LaneMask mask) { GRANUM_CUDA_ONLY(__syncwarp(mask)); }

// Says that lanes which have run the same code so far are still in step, as the hardware keeps them.
KOKKOS_FORCEINLINE_FUNCTION void expect_converged(LaneMask) {}

// Replaces `words` by those of lane `source`, which is taken modulo the warp width.
template <unsigned Count>
KOKKOS_FORCEINLINE_FUNCTION void shuffle_words([[maybe_unused]] LaneMask mask,
                                               [[maybe_unused]] std::uint32_t (&words)[Count],
                                               [[maybe_unused]] unsigned source) {
  GRANUM_CUDA_ONLY(for (std::uint32_t& word : words) word = __shfl_sync(mask, word, static_cast<int>(source)));
}
KOKKOS_FORCEINLINE_FUNCTION LaneMask ballot([[maybe_unused]] LaneMask mask, [[maybe_unused]] bool vote) {
  GRANUM_CUDA_ONLY(return __ballot_sync(mask, vote));
}
KOKKOS_FORCEINLINE_FUNCTION unsigned highest_bit([[maybe_unused]] std::uint32_t bits) {
  GRANUM_CUDA_ONLY(return 31 - __clz(static_cast<int>(bits)));
}

KOKKOS_FORCEINLINE_FUNCTION void fence_device() { GRANUM_CUDA_ONLY(__threadfence()); }

// Returns the count so far. After `total` calls the counter is back at zero for the next launch.
KOKKOS_FORCEINLINE_FUNCTION unsigned count_up([[maybe_unused]] std::uint32_t* counter,
                                              [[maybe_unused]] unsigned total) {
  GRANUM_CUDA_ONLY(return atomicInc(counter, total - 1));
}

// Whole-word accesses that other blocks see while the kernel runs. They order nothing else.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION Word load_live([[maybe_unused]] Word* word) {
  GRANUM_CUDA_ONLY(return __nv_atomic_load_n(word, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE));
}
// Two words at a multiple of 16 bytes, in one request.
KOKKOS_FORCEINLINE_FUNCTION void load_live([[maybe_unused]] const void* pair, [[maybe_unused]] std::uint64_t& low,
                                           [[maybe_unused]] std::uint64_t& high) {
  GRANUM_CUDA_ONLY(asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                                : "=l"(low), "=l"(high)
                                : "l"(pair)
                                : "memory"));
}
KOKKOS_FORCEINLINE_FUNCTION void store_live([[maybe_unused]] std::uint64_t* word,
                                            [[maybe_unused]] std::uint64_t value) {
  GRANUM_CUDA_ONLY(__nv_atomic_store_n(word, value, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE));
}

// The block's shared memory, of the size that the launch asked for.
KOKKOS_FORCEINLINE_FUNCTION char* shared_memory() {
  GRANUM_CUDA_ONLY(extern __shared__ __align__(128) char granum_shared_memory[]; return granum_shared_memory);
}

// Shared memory of the collectives' own. Only kernels that use it pay for it.
inline constexpr unsigned exchange_words = 256;
KOKKOS_INLINE_FUNCTION std::uint32_t* exchange_area() {
  GRANUM_CUDA_ONLY(__shared__ __align__(16) std::uint32_t area[exchange_words]; return area);
}

// The drivers mark where the program's own iterations and teams begin and end, for back ends that check them.
KOKKOS_FORCEINLINE_FUNCTION void begin_iteration(std::int64_t /*index*/) {}
template <class Form>
KOKKOS_FORCEINLINE_FUNCTION void begin_iteration(const typename Form::Counter* /*cell*/, const Axis*) {}
KOKKOS_FORCEINLINE_FUNCTION void begin_team(const TeamPlan&, unsigned /*league_rank*/) {}
KOKKOS_FORCEINLINE_FUNCTION void end_team() {}
KOKKOS_FORCEINLINE_FUNCTION void end_iterations() {}

}  // namespace granum::detail::gpu

#undef GRANUM_CUDA_ONLY

// Ways to wait that end even where a warp runs in lock step, as on AMD's GPUs. There a lane that leaves a loop stands
// still until all lanes have left it, so none may stay in a loop for what another does after that loop.
#pragma once

#include <granum/atomic/atomics.hpp>
#include <granum/backend/gpu.hpp>

namespace granum::detail {

#ifdef GRANUM_LOCK_STEP
inline constexpr bool gpu_is_in_lock_step = true;
#else
inline constexpr bool gpu_is_in_lock_step = false;
#endif

// Calls `attempt` until it returns true. An attempt that takes a lock must release it too.
template <class Attempt>
KOKKOS_FORCEINLINE_FUNCTION void retry(const Attempt& attempt) {
  bool done = false;
#ifdef GRANUM_LOCK_STEP
  // The vote stops the compiler from moving the end of a successful attempt out of the loop.
  KOKKOS_IF_ON_DEVICE((while (Gpu::active_ballot(!done) != 0) done = done || attempt();))
#endif
  while (!done) done = attempt();
}

// Waits until `used` is low enough to add one for each lane that is here with the same counter, and stay within
// `limit`. Warps that each held part of what they need would wait for each other for ever. Returns the number of those
// lanes, and adds nothing if it is over the limit.
KOKKOS_INLINE_FUNCTION int reserve_for_warp([[maybe_unused]] int* used, [[maybe_unused]] int limit) {
  int lanes = 1;
#ifdef GRANUM_LOCK_STEP
  const gpu::LaneMask group = Gpu::active_match(used);
  lanes = Kokkos::popcount(group);
  bool done = lanes > limit || Gpu::lane() != Gpu::highest_bit(group);
  detail::retry([&] {
    if (const int seen = done ? limit : Kokkos::atomic_load(used); seen <= limit - lanes)
      done = Kokkos::atomic_compare_exchange(used, seen, seen + lanes) == seen;
    return done;
  });
#endif
  return lanes;
}

}  // namespace granum::detail

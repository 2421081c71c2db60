// The GPU primitives that CUDA and HIP spell alike. backend/interface.hpp says what each one does.
#pragma once

#include <cstddef>
#include <cstdint>

#include <granum/runtime/gpu.hpp>

// Portable functions call the primitives, so those must exist in the host pass too, where they never run.
#ifdef GRANUM_DEVICE_PASS
#define GRANUM_DEVICE_ONLY(...) __VA_ARGS__
#else
#define GRANUM_DEVICE_ONLY(...) __builtin_trap()
#endif

namespace granum::detail::cuda_hip {

struct CommonPrimitives {
  static constexpr unsigned exchange_words = 256;

  KOKKOS_FORCEINLINE_FUNCTION static unsigned thread_x() { GRANUM_DEVICE_ONLY(return threadIdx.x); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned thread_y() { GRANUM_DEVICE_ONLY(return threadIdx.y); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned threads_x() { GRANUM_DEVICE_ONLY(return blockDim.x); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned threads_y() { GRANUM_DEVICE_ONLY(return blockDim.y); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned team_rank() { return thread_y(); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned team_size() { return threads_y(); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned block_index() { GRANUM_DEVICE_ONLY(return blockIdx.x); }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned block_count() { GRANUM_DEVICE_ONLY(return gridDim.x); }

  KOKKOS_FORCEINLINE_FUNCTION static void sync_block() { GRANUM_DEVICE_ONLY(__syncthreads()); }
  KOKKOS_FORCEINLINE_FUNCTION static bool sync_block_any([[maybe_unused]] bool mine) {
    GRANUM_DEVICE_ONLY(return __syncthreads_or(mine) != 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void fence_device() { GRANUM_DEVICE_ONLY(__threadfence()); }

  KOKKOS_FORCEINLINE_FUNCTION static char* shared_memory() {
    GRANUM_DEVICE_ONLY(extern __shared__ __align__(128) char granum_shared_memory[]; return granum_shared_memory);
  }
  // Only the kernels that call this pay for the area.
  KOKKOS_FUNCTION static std::uint32_t* exchange_area() {
    GRANUM_DEVICE_ONLY(__shared__ __align__(16) std::uint32_t area[exchange_words]; return area);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void begin_iteration(std::int64_t /*index*/) {}
  template <class Traits>
  KOKKOS_FORCEINLINE_FUNCTION static void begin_cell(const typename Traits::Counter* /*cell*/, const gpu::Axis*) {}
  KOKKOS_FORCEINLINE_FUNCTION static void begin_team(const gpu::TeamPlan&, unsigned /*league_rank*/) {}
  KOKKOS_FORCEINLINE_FUNCTION static void end_team() {}
  KOKKOS_FORCEINLINE_FUNCTION static void end_iterations() {}

 protected:
  // A file that only the host compiler sees may name GPU spaces, but cannot launch on them.
  template <class Functor>
  static const void* missing_kernel() {
    static_assert(
        sizeof(Functor) == 0,
        "this file launches a GPU kernel but is compiled for the host only; link its target to Kokkos::kokkos");
    return nullptr;
  }
};

}  // namespace granum::detail::cuda_hip

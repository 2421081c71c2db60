// The GPU primitives of this build, under the name `Gpu`. backend/interface.hpp says what each one does.
#pragma once

#include <granum/config.hpp>

#if defined(KOKKOS_ENABLE_CHECKED)
#include <granum/backend/checked/primitives.hpp>
#elif defined(KOKKOS_ARCH_AMD_GPU)
#include <granum/backend/hip/primitives.hpp>
#elif defined(GRANUM_HAS_GPU)
#include <granum/backend/cuda/primitives.hpp>
#endif
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include <granum/backend/cuda_hip/compat/team_member.hpp>
#endif

#ifdef GRANUM_HAS_GPU
namespace granum::detail::gpu {

using LaneMask = Gpu::LaneMask;
inline constexpr unsigned warp_width = Gpu::warp_width;
inline constexpr unsigned exchange_words = Gpu::exchange_words;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

}  // namespace granum::detail::gpu
#endif

// Impl::CudaTeamMember and HIPTeamMember, for which EKAT's tridiagonal solvers have overloads.
#pragma once

#include <granum/backend/spaces.hpp>

namespace granum::detail::gpu::adl_barrier {

template <class Exec>
class Member;

}  // namespace granum::detail::gpu::adl_barrier

namespace Kokkos::Impl {

#ifdef KOKKOS_ENABLE_HIP
using HIPTeamMember = granum::detail::gpu::adl_barrier::Member<HIP>;
#else
using CudaTeamMember = granum::detail::gpu::adl_barrier::Member<Cuda>;
#endif

}  // namespace Kokkos::Impl

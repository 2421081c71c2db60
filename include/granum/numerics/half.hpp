// half_t and bhalf_t: 16-bit floating point in a GPU build, and float otherwise.
#pragma once

#include <granum/numerics/math.hpp>
#ifdef GRANUM_HAS_GPU
#include <granum/numerics/half_class.hpp>
#endif

namespace Kokkos::Experimental {

#ifdef GRANUM_HAS_GPU
#define KOKKOS_HALF_T_IS_FLOAT false
#define KOKKOS_BHALF_T_IS_FLOAT false
using half_t = granum::detail::Half<10>;
using bhalf_t = granum::detail::Half<7>;
#else
#define KOKKOS_HALF_T_IS_FLOAT true
#define KOKKOS_BHALF_T_IS_FLOAT true
using half_t = float;
using bhalf_t = float;
#endif

template <class T>
KOKKOS_FUNCTION constexpr half_t cast_to_half(T x) {
  return half_t(x);
}
template <class T>
KOKKOS_FUNCTION constexpr bhalf_t cast_to_bhalf(T x) {
  return bhalf_t(x);
}
template <class T>
KOKKOS_FUNCTION constexpr T cast_from_half(half_t x) {
  return static_cast<T>(x);
}
template <class T>
KOKKOS_FUNCTION constexpr T cast_from_bhalf(bhalf_t x) {
  return static_cast<T>(x);
}

}  // namespace Kokkos::Experimental

// The values that built-in reducers start from. Programs specialize reduction_identity for their own types.
#pragma once

#include <granum/numerics/numeric_traits.hpp>

namespace granum::detail {

// With -ffast-math the compiler may assume that no value is infinite.
template <class T>
constexpr bool has_usable_infinity = Floating<T> && !__FINITE_MATH_ONLY__;

}  // namespace granum::detail

namespace Kokkos {

template <class T>
struct reduction_identity;

// The values with which reducers start. Specialize it to reduce a type of your own.
template <granum::detail::Number T>
struct reduction_identity<T> {
  KOKKOS_FUNCTION static constexpr T sum() noexcept { return T(0); }
  KOKKOS_FUNCTION static constexpr T prod() noexcept { return T(1); }
  KOKKOS_FUNCTION static constexpr T land() noexcept { return T(1); }
  KOKKOS_FUNCTION static constexpr T lor() noexcept { return T(0); }
  KOKKOS_FUNCTION static constexpr T band() noexcept { return T(-1); }
  KOKKOS_FUNCTION static constexpr T bor() noexcept { return T(0); }

  // Always inlined, so that files built with and without -ffast-math each keep their own.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T min() noexcept {
    if constexpr (granum::detail::has_usable_infinity<T>) {
      return infinity_v<T>;
    } else {
      return finite_max_v<T>;
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T max() noexcept {
    if constexpr (granum::detail::has_usable_infinity<T>) {
      return -infinity_v<T>;
    } else {
      return finite_min_v<T>;
    }
  }
};

}  // namespace Kokkos

// std::numeric_limits as separate constants, which kernels can read. A trait that does not apply has no `value`.
#pragma once

#include <limits>
#include <type_traits>

#include <granum/base/macros.hpp>

// nvcc warns of every long double constant, even one that only the host uses.
#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20208
#endif

#define GRANUM_NUMERIC_TRAIT(name, applies, limit)               \
  template <class T>                                             \
  struct name {};                                                \
  template <class T>                                             \
    requires std::applies<T>                                     \
  struct name<T> {                                               \
    static constexpr auto value = std::numeric_limits<T>::limit; \
  };                                                             \
  template <class T>                                             \
  inline constexpr auto name##_v = name<T>::value;               \
  namespace Experimental {                                       \
  using Kokkos::name;                                            \
  using Kokkos::name##_v;                                        \
  }

namespace Kokkos {

GRANUM_NUMERIC_TRAIT(infinity, is_floating_point_v, infinity())
GRANUM_NUMERIC_TRAIT(finite_min, is_arithmetic_v, lowest())
GRANUM_NUMERIC_TRAIT(finite_max, is_arithmetic_v, max())
GRANUM_NUMERIC_TRAIT(epsilon, is_floating_point_v, epsilon())
GRANUM_NUMERIC_TRAIT(round_error, is_floating_point_v, round_error())
GRANUM_NUMERIC_TRAIT(norm_min, is_floating_point_v, min())
GRANUM_NUMERIC_TRAIT(denorm_min, is_floating_point_v, denorm_min())
GRANUM_NUMERIC_TRAIT(quiet_NaN, is_floating_point_v, quiet_NaN())
GRANUM_NUMERIC_TRAIT(signaling_NaN, is_floating_point_v, signaling_NaN())

GRANUM_NUMERIC_TRAIT(digits, is_arithmetic_v, digits)
GRANUM_NUMERIC_TRAIT(digits10, is_arithmetic_v, digits10)
GRANUM_NUMERIC_TRAIT(max_digits10, is_floating_point_v, max_digits10)
GRANUM_NUMERIC_TRAIT(radix, is_arithmetic_v, radix)
GRANUM_NUMERIC_TRAIT(min_exponent, is_floating_point_v, min_exponent)
GRANUM_NUMERIC_TRAIT(min_exponent10, is_floating_point_v, min_exponent10)
GRANUM_NUMERIC_TRAIT(max_exponent, is_floating_point_v, max_exponent)
GRANUM_NUMERIC_TRAIT(max_exponent10, is_floating_point_v, max_exponent10)

}  // namespace Kokkos

#undef GRANUM_NUMERIC_TRAIT

#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif

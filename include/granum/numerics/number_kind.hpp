// Which kind of number a type is, for formats and libraries that describe an array by that kind and a size.
#pragma once

#include <complex>

#include <granum/numerics/complex_class.hpp>
#include <granum/numerics/half_class.hpp>

namespace granum::detail {

// The values are NumPy's letters, where it has one.
enum class NumberKind : char {
  none,
  bfloat,
  boolean = 'b',
  complex = 'c',
  floating = 'f',
  signed_integer = 'i',
  unsigned_integer = 'u'
};

template <class T>
inline constexpr NumberKind number_kind = std::is_same_v<T, bool>                   ? NumberKind::boolean
                                          : std::is_floating_point_v<T>             ? NumberKind::floating
                                          : !std::is_integral_v<T> || sizeof(T) > 8 ? NumberKind::none
                                          : std::is_signed_v<T>                     ? NumberKind::signed_integer
                                                                                    : NumberKind::unsigned_integer;
template <class T>
  requires std::is_enum_v<T>
inline constexpr NumberKind number_kind<T> = number_kind<std::underlying_type_t<T>>;
template <int Fraction>
inline constexpr NumberKind number_kind<Half<Fraction>> = Fraction == 10 ? NumberKind::floating : NumberKind::bfloat;
template <std::floating_point T>
inline constexpr NumberKind number_kind<Kokkos::complex<T>> = NumberKind::complex;
template <std::floating_point T>
inline constexpr NumberKind number_kind<std::complex<T>> = NumberKind::complex;

}  // namespace granum::detail

// The 16-bit floating-point class, with its limits and its mathematical functions.
#pragma once

#include <cstdint>
#include <limits>

#include <granum/numerics/math.hpp>

namespace granum::detail {

namespace adl_barrier {

// IEEE binary16 with 10 fraction bits, bfloat16 with 7. Operations go through float, which has the digits to make them
// round correctly. Comparisons and mixing with float or double come from the conversion to float.
template <int Fraction>
class Half {
 public:
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr unsigned sign_bit = 0x8000;
  static constexpr unsigned infinite = (2 * bias + 1) << Fraction;
  static constexpr unsigned quiet_nan = infinite | 1U << (Fraction - 1);

  Half() = default;
  template <Arithmetic T>
  KOKKOS_FUNCTION constexpr Half(T x) : bits_(static_cast<std::uint16_t>(rounded(x))) {}
  template <int Other>
  KOKKOS_FUNCTION constexpr explicit Half(Half<Other> x) : Half(float(x)) {}

  KOKKOS_FUNCTION static constexpr Half from_bits(unsigned bits) {
    Half x{};
    x.bits_ = static_cast<std::uint16_t>(bits);
    return x;
  }
  KOKKOS_FUNCTION constexpr unsigned bits() const { return bits_; }

  KOKKOS_FUNCTION constexpr operator float() const {
    if (Fraction == 7) return __builtin_bit_cast(float, bits() << 16);
#ifdef GRANUM_DEVICE_PASS
    if (!__builtin_is_constant_evaluated()) return Intrinsics::half_to_float(bits_);
#endif
    const unsigned size = bits() & ~sign_bit;
    const unsigned rebias = (size >= infinite ? 255U - 31 : 127U - bias) << 23;
    const float x = size >> Fraction == 0 ? float(size) * 0x1p-24F : __builtin_bit_cast(float, (size << 13) + rebias);
    return size == bits() ? x : -x;
  }

  KOKKOS_FUNCTION friend constexpr Half operator+(Half x) { return x; }
  KOKKOS_FUNCTION friend constexpr Half operator-(Half x) { return from_bits(x.bits() ^ sign_bit); }

#define GRANUM_HALF_OPERATOR(op)                                                     \
  template <class X, class Y>                                                        \
    requires((std::is_same_v<X, Half> && (std::is_same_v<Y, Half> || Integer<Y>)) || \
             (Integer<X> && std::is_same_v<Y, Half>))                                \
  KOKKOS_FUNCTION friend constexpr Half operator op(X x, Y y) {                      \
    return float(x) op float(y);                                                     \
  }                                                                                  \
  template <class Y>                                                                 \
  KOKKOS_FUNCTION constexpr Half& operator op##=(Y y) {                              \
    return *this = Half(*this op y);                                                 \
  }
  GRANUM_HALF_OPERATOR(+)
  GRANUM_HALF_OPERATOR(-)
  GRANUM_HALF_OPERATOR(*)
  GRANUM_HALF_OPERATOR(/)
#undef GRANUM_HALF_OPERATOR

  KOKKOS_FUNCTION constexpr Half& operator++() { return *this += 1; }
  KOKKOS_FUNCTION constexpr Half& operator--() { return *this -= 1; }
  KOKKOS_FUNCTION constexpr Half operator++(int) { return exchanged(*this + 1); }
  KOKKOS_FUNCTION constexpr Half operator--(int) { return exchanged(*this - 1); }

 private:
  KOKKOS_FUNCTION constexpr Half exchanged(Half next) {
    const Half old = *this;
    *this = next;
    return old;
  }

  // To nearest, ties to even. A double does not pass through float, which would round it twice.
  template <class T>
  KOKKOS_FUNCTION static constexpr unsigned rounded(T x) {
#ifdef GRANUM_DEVICE_PASS
    if constexpr (std::is_same_v<T, float>)
      if (!__builtin_is_constant_evaluated()) return rounded_by_hardware(x);
#endif
    constexpr std::uint64_t one = std::uint64_t{1} << 52;
    const auto all = __builtin_bit_cast(std::uint64_t, static_cast<double>(x));
    const unsigned sign = static_cast<unsigned>(all >> 48) & sign_bit;
    const std::uint64_t size = all << 1 >> 1;
    const int exponent = static_cast<int>(size >> 52) - 1023 + bias;
    if (exponent > 2 * bias) return sign | (size > 2047 * one ? quiet_nan : infinite);
    if (exponent < -Fraction) return sign;
    const int shift = 52 - Fraction + (exponent < 1 ? 1 - exponent : 0);
    const std::uint64_t significand = size % one + one;
    const std::uint64_t kept =
        (significand + (std::uint64_t{1} << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
    return sign | (static_cast<unsigned>(kept) + (exponent < 1 ? 0U : unsigned(exponent - 1) << Fraction));
  }

#ifdef GRANUM_DEVICE_PASS
  GRANUM_DEVICE static unsigned rounded_by_hardware(float x) {
    if (Fraction == 10) return Intrinsics::float_to_half(x);
    const auto all = __builtin_bit_cast(unsigned, x);
    return x != x ? quiet_nan : (all + 0x7FFF + (all >> 16 & 1)) >> 16;
  }
#endif

  std::uint16_t bits_;
};

}  // namespace adl_barrier

template <int Fraction>
inline constexpr bool is_half<Half<Fraction>> = true;

// Halves of one kind give that kind. In any other mix they count as float.
template <class X, class... Y>
using HalfResult = std::conditional_t<(std::is_same_v<X, Y> && ...), X, Promoted<Widened<X>, Widened<Y>...>>;

}  // namespace granum::detail

template <int Fraction>
struct std::numeric_limits<granum::detail::Half<Fraction>> : std::numeric_limits<float> {
 private:
  using Half = granum::detail::Half<Fraction>;

 public:
  static constexpr bool is_iec559 = Fraction == 10;
  static constexpr int digits = Fraction + 1;
  static constexpr int digits10 = Fraction * 301 / 1000;
  static constexpr int max_digits10 = digits * 301 / 1000 + 2;
  static constexpr int min_exponent = 2 - Half::bias;
  static constexpr int max_exponent = Half::bias + 1;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;

  static constexpr Half min() noexcept { return Half::from_bits(1 << Fraction); }
  static constexpr Half max() noexcept { return Half::from_bits(Half::infinite - 1); }
  static constexpr Half lowest() noexcept { return -max(); }
  static constexpr Half epsilon() noexcept { return 1.0 / (1 << Fraction); }
  static constexpr Half round_error() noexcept { return 0.5; }
  static constexpr Half infinity() noexcept { return Half::from_bits(Half::infinite); }
  static constexpr Half quiet_NaN() noexcept { return Half::from_bits(Half::quiet_nan); }
  static constexpr Half signaling_NaN() noexcept { return Half::from_bits(Half::infinite | 1U << (Fraction - 2)); }
  static constexpr Half denorm_min() noexcept { return Half::from_bits(1); }
};

namespace Kokkos {

#define GRANUM_HALF_FUNCTION(name)                                                        \
  template <class X, class... Y>                                                          \
    requires(granum::detail::is_half<X> || (granum::detail::is_half<Y> || ...))           \
  KOKKOS_FUNCTION granum::detail::HalfResult<X, Y...> name(X x, Y... y) {                 \
    return Kokkos::name(granum::detail::Widened<X>(x), granum::detail::Widened<Y>(y)...); \
  }
GRANUM_EACH_SMOOTH_FUNCTION(GRANUM_HALF_FUNCTION)
GRANUM_EACH_ROUNDING_FUNCTION(GRANUM_HALF_FUNCTION)
GRANUM_HALF_FUNCTION(abs)
GRANUM_HALF_FUNCTION(sqrt)
#undef GRANUM_HALF_FUNCTION

template <int Fraction>
KOKKOS_FUNCTION granum::detail::Half<Fraction> nextafter(granum::detail::Half<Fraction> from,
                                                         granum::detail::Half<Fraction> to) {
  if (!(from < to || from > to)) return from == to ? to : from + to;
  if (from == 0) return from.from_bits((to.bits() & to.sign_bit) + 1);
  return from.from_bits((from < to) == (from > 0) ? from.bits() + 1 : from.bits() - 1);
}

template <int Fraction>
KOKKOS_FUNCTION constexpr granum::detail::Half<Fraction> real(granum::detail::Half<Fraction> x) noexcept {
  return x;
}
template <int Fraction>
KOKKOS_FUNCTION constexpr granum::detail::Half<Fraction> imag(granum::detail::Half<Fraction>) noexcept {
  return 0;
}

template <int Fraction>
KOKKOS_FUNCTION bool isnormal(granum::detail::Half<Fraction> x) {
  const unsigned exponent = x.bits() & x.infinite;
  return exponent != 0 && exponent != x.infinite;
}
// A subnormal half may be a normal float.
template <int Fraction>
KOKKOS_FUNCTION int fpclassify(granum::detail::Half<Fraction> x) {
  const int as_float = Kokkos::fpclassify(float(x));
  return as_float == granum::detail::normal_class && !Kokkos::isnormal(x) ? granum::detail::subnormal_class : as_float;
}

}  // namespace Kokkos

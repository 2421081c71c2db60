// The class complex, a std::complex for kernels, and its operators.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <type_traits>
#include <utility>

#include <granum/numerics/numeric_traits.hpp>
#include <granum/numerics/reduction_identity.hpp>

GRANUM_BEGIN_LONG_DOUBLE

namespace Kokkos {
template <class T>
class complex;
}

namespace granum::detail {

// Recognizes std::complex without the cost of <complex>. The unqualified as_const is found only for types of std.
template <class C>
concept StdComplex = requires(const C& z) {
  typename C::value_type;
  z.real();
  z.imag();
  as_const(z);
};

// A real number that mixes with complex<T>.
template <class Scalar, class T>
concept RealFor = std::is_convertible_v<Scalar, T>;

template <class T, class U>
using CommonComplex = Kokkos::complex<std::common_type_t<T, U>>;

template <class T>
constexpr std::size_t complex_alignment =
#ifdef KOKKOS_ENABLE_COMPLEX_ALIGN
    2 * sizeof(T);
#else
    alignof(T);
#endif

template <class T>
KOKKOS_FUNCTION constexpr T power_of_two(int exponent) {
  if (exponent == 0) return 1;
  const T root = detail::power_of_two<T>(exponent / 2);
  return root * root * (exponent % 2 + 1);
}

template <class T>
KOKKOS_FUNCTION constexpr T larger_magnitude(T x, T y) {
  x = x < 0 ? -x : x;
  y = y < 0 ? -y : y;
  return x < y ? y : x;
}

// A power of two that brings `size` to where products of two such numbers neither overflow nor underflow.
template <class T>
KOKKOS_FUNCTION constexpr T safe_scale(T size) {
  constexpr T limit = detail::power_of_two<T>(Kokkos::max_exponent_v<T> / 2 - 2);
  constexpr T step = detail::power_of_two<T>(Kokkos::max_exponent_v<T> * 7 / 10);
  return size > limit ? 1 / step : size < 1 / limit ? step : T(1);
}

// (a + ib) / (c + id)
template <class T>
KOKKOS_FUNCTION constexpr Kokkos::complex<T> divide(T a, T b, T c, T d) {
  T above = 1, below = 1;
  if constexpr (std::is_floating_point_v<T>) {
    const T divisor = detail::larger_magnitude(c, d);
    above = detail::safe_scale(detail::larger_magnitude(a, b));
    below = detail::safe_scale(divisor);
    if (above != 1 || below != 1) {
      if (divisor == 0) return {a / divisor, b / divisor};
      if (divisor > Kokkos::finite_max_v<T>) return {a * 0, b * 0};
      a *= above, b *= above;
      c *= below, d *= below;
    }
  }
  const T norm = c * c + d * d;
  const T x = (a * c + b * d) / norm, y = (b * c - a * d) / norm;
  if (above == below) return {x, y};
  // In two steps, as below / above may itself be out of range.
  return {x * below / above, y * below / above};
}

// Compiled for float, double and long double.
template <class T>
std::ostream& write_complex(std::ostream& out, T real, T imag);
template <class T>
std::istream& read_complex(std::istream& in, T& real, T& imag);

}  // namespace granum::detail

namespace Kokkos {

// Like std::complex, and usable in kernels.
template <class T>
class alignas(granum::detail::complex_alignment<T>) complex {
  static_assert(std::is_same_v<T, std::remove_cv_t<T>>, "complex: the type of the parts is const or volatile");

 public:
  using value_type = T;

  complex() = default;
  KOKKOS_FUNCTION constexpr complex(T re) noexcept : re_(re) {}
  KOKKOS_FUNCTION constexpr complex(T re, T im) noexcept : re_(re), im_(im) {}

  template <granum::detail::RealFor<T> U>
  KOKKOS_FUNCTION constexpr complex(const complex<U>& z) noexcept : re_(T(z.real())), im_(T(z.imag())) {}

  // std::complex is laid out as two parts, and reading them so works in kernels too.
  template <granum::detail::StdComplex C>
  KOKKOS_FUNCTION explicit(!std::is_same_v<typename C::value_type, T>) complex(const C& z) noexcept
      : re_(T(reinterpret_cast<const typename C::value_type*>(&z)[0])),
        im_(T(reinterpret_cast<const typename C::value_type*>(&z)[1])) {}

  template <granum::detail::StdComplex C>
    requires std::is_same_v<typename C::value_type, T>
  constexpr operator C() const noexcept {
    return C(re_, im_);
  }

  KOKKOS_FUNCTION constexpr complex& operator=(T re) noexcept { return *this = complex(re); }

  KOKKOS_FUNCTION constexpr T& real() noexcept { return re_; }
  KOKKOS_FUNCTION constexpr T& imag() noexcept { return im_; }
  KOKKOS_FUNCTION constexpr T real() const noexcept { return re_; }
  KOKKOS_FUNCTION constexpr T imag() const noexcept { return im_; }
  KOKKOS_FUNCTION constexpr void real(T re) noexcept { re_ = re; }
  KOKKOS_FUNCTION constexpr void imag(T im) noexcept { im_ = im; }

  KOKKOS_FUNCTION constexpr complex& operator+=(const complex& z) noexcept { return *this = *this + z; }
  KOKKOS_FUNCTION constexpr complex& operator-=(const complex& z) noexcept { return *this = *this - z; }
  KOKKOS_FUNCTION constexpr complex& operator*=(const complex& z) noexcept { return *this = *this * z; }
  KOKKOS_FUNCTION constexpr complex& operator/=(const complex& z) noexcept { return *this = *this / z; }
  KOKKOS_FUNCTION constexpr complex& operator+=(T x) noexcept { return *this = *this + x; }
  KOKKOS_FUNCTION constexpr complex& operator-=(T x) noexcept { return *this = *this - x; }
  KOKKOS_FUNCTION constexpr complex& operator*=(T x) noexcept { return *this = *this * x; }
  KOKKOS_FUNCTION constexpr complex& operator/=(T x) noexcept { return *this = *this / x; }

  // For the volatile overloads that programs' reduction types still carry. As templates, none of these is a copy
  // operation, so the class stays trivially copyable.
  template <granum::detail::RealFor<T> U>
  KOKKOS_FUNCTION complex(const volatile complex<U>& z) noexcept : re_(T(z.real())), im_(T(z.imag())) {}

  KOKKOS_FUNCTION volatile T& real() volatile noexcept { return re_; }
  KOKKOS_FUNCTION volatile T& imag() volatile noexcept { return im_; }
  KOKKOS_FUNCTION T real() const volatile noexcept { return re_; }
  KOKKOS_FUNCTION T imag() const volatile noexcept { return im_; }

  template <class = void>
  KOKKOS_FUNCTION void operator=(complex z) volatile noexcept {
    re_ = z.re_;
    im_ = z.im_;
  }
  template <class = void>
  KOKKOS_FUNCTION void operator+=(complex z) volatile noexcept {
    *this = complex(*this) + z;
  }
  template <class = void>
  KOKKOS_FUNCTION void operator-=(complex z) volatile noexcept {
    *this = complex(*this) - z;
  }
  template <class = void>
  KOKKOS_FUNCTION void operator*=(complex z) volatile noexcept {
    *this = complex(*this) * z;
  }
  template <class = void>
  KOKKOS_FUNCTION void operator/=(complex z) volatile noexcept {
    *this = complex(*this) / z;
  }

 private:
  // pykokkos-base specializes this function to take the offsets of re_ and im_.
  template <std::size_t I, class U>
  friend KOKKOS_FUNCTION constexpr const U&& get(const complex<U>&& z) noexcept;

  T re_{};
  T im_{};
};

template <granum::detail::StdComplex C>
complex(C) -> complex<typename C::value_type>;

// The language derives != and the mirrored forms from these.
template <class T, class U>
KOKKOS_FUNCTION constexpr bool operator==(const complex<T>& z, const complex<U>& w) noexcept {
  using Common = std::common_type_t<T, U>;
  return Common(z.real()) == Common(w.real()) && Common(z.imag()) == Common(w.imag());
}
template <class T, granum::detail::RealFor<T> U>
KOKKOS_FUNCTION constexpr bool operator==(const complex<T>& z, U x) noexcept {
  return z == granum::detail::CommonComplex<T, U>(std::common_type_t<T, U>(x));
}
template <class T, granum::detail::StdComplex C>
KOKKOS_FUNCTION bool operator==(const complex<T>& z, const C& w) noexcept {
  return z == complex<typename C::value_type>(w);
}

template <class T>
KOKKOS_FUNCTION constexpr complex<T> operator+(const complex<T>& z) noexcept {
  return z;
}
template <class T>
KOKKOS_FUNCTION constexpr complex<T> operator-(const complex<T>& z) noexcept {
  return {-z.real(), -z.imag()};
}

// Defines z op w, z op x and x op w, where z = a + ib, w = c + id and x is a or c.
#define GRANUM_COMPLEX_OPERATOR(op, of_both, with_real_right, with_real_left)                                    \
  template <class T, class U>                                                                                    \
  KOKKOS_FUNCTION constexpr granum::detail::CommonComplex<T, U> operator op(const complex<T>& z,                 \
                                                                            const complex<U>& w) noexcept {      \
    using Part = std::common_type_t<T, U>;                                                                       \
    const Part a = z.real(), b = z.imag(), c = w.real(), d = w.imag();                                           \
    return complex<Part> of_both;                                                                                \
  }                                                                                                              \
  template <class T, granum::detail::RealFor<T> U>                                                               \
  KOKKOS_FUNCTION constexpr granum::detail::CommonComplex<T, U> operator op(const complex<T>& z, U x) noexcept { \
    using Part = std::common_type_t<T, U>;                                                                       \
    const Part a = z.real(), b = z.imag(), c = Part(x);                                                          \
    return complex<Part> with_real_right;                                                                        \
  }                                                                                                              \
  template <class T, granum::detail::RealFor<T> U>                                                               \
  KOKKOS_FUNCTION constexpr granum::detail::CommonComplex<T, U> operator op(U x, const complex<T>& w) noexcept { \
    using Part = std::common_type_t<T, U>;                                                                       \
    const Part a = Part(x), c = w.real(), d = w.imag();                                                          \
    return complex<Part> with_real_left;                                                                         \
  }

// clang-format off
GRANUM_COMPLEX_OPERATOR(+, (a + c, b + d), (a + c, b), (a + c, d))
GRANUM_COMPLEX_OPERATOR(-, (a - c, b - d), (a - c, b), (a - c, -d))
GRANUM_COMPLEX_OPERATOR(*, (a * c - b * d, a * d + b * c), (a * c, b * c), (a * c, a * d))
GRANUM_COMPLEX_OPERATOR(/, (granum::detail::divide(a, b, c, d)), (a / c, b / c),
                        (granum::detail::divide(a, Part(0), c, d)))
// clang-format on

#undef GRANUM_COMPLEX_OPERATOR

template <granum::detail::StdComplex C, class T>
KOKKOS_FUNCTION granum::detail::CommonComplex<typename C::value_type, T> operator*(const C& z,
                                                                                   const complex<T>& w) noexcept {
  return complex<typename C::value_type>(z) * w;
}

template <class T>
std::ostream& operator<<(std::ostream& out, const complex<T>& z) {
  using Printed = std::conditional_t<std::is_floating_point_v<T>, T, double>;
  return granum::detail::write_complex(out, Printed(z.real()), Printed(z.imag()));
}
template <class T>
std::istream& operator>>(std::istream& in, complex<T>& z) {
  return granum::detail::read_complex(in, z.real(), z.imag());
}

template <std::size_t I, class T>
KOKKOS_FUNCTION constexpr T& get(complex<T>& z) noexcept {
  static_assert(I < 2, "get: a complex number has parts 0 and 1");
  return I == 0 ? z.real() : z.imag();
}
template <std::size_t I, class T>
KOKKOS_FUNCTION constexpr const T& get(const complex<T>& z) noexcept {
  return Kokkos::get<I>(const_cast<complex<T>&>(z));
}
template <std::size_t I, class T>
KOKKOS_FUNCTION constexpr T&& get(complex<T>&& z) noexcept {
  return static_cast<T&&>(Kokkos::get<I>(z));
}
template <std::size_t I, class T>
KOKKOS_FUNCTION constexpr const T&& get(const complex<T>&& z) noexcept {
  return static_cast<const T&&>(Kokkos::get<I>(z));
}

template <class T>
struct reduction_identity<complex<T>> {
  KOKKOS_FUNCTION static constexpr complex<T> sum() noexcept { return reduction_identity<T>::sum(); }
  KOKKOS_FUNCTION static constexpr complex<T> prod() noexcept { return reduction_identity<T>::prod(); }
};

}  // namespace Kokkos

template <class T>
struct std::tuple_size<Kokkos::complex<T>> : std::integral_constant<std::size_t, 2> {};

template <std::size_t I, class T>
struct std::tuple_element<I, Kokkos::complex<T>> {
  static_assert(I < 2, "tuple_element: a complex number has parts 0 and 1");
  using type = T;
};

GRANUM_END_LONG_DOUBLE

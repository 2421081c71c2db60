// The functions of <cmath>, for kernels too. Integers count as double; long double is for the host.
#pragma once

#include <cstddef>
#include <type_traits>

#include <granum/numerics/numeric_traits.hpp>

// Only fpclassify needs anything from <cmath>, which is slow to compile, and glibc's values are known.
#ifndef __GLIBC__
#include <cmath>
#endif

namespace granum::detail {

template <class T>
concept Integer = std::is_integral_v<T>;

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

// The type in which a function of these arguments is computed.
template <Arithmetic... T>
using Promoted = decltype((std::conditional_t<Integer<T>, double, T>() + ...));

#ifdef __GLIBC__
enum FloatClass { nan_class, infinite_class, zero_class, subnormal_class, normal_class };
#else
enum FloatClass {
  nan_class = FP_NAN,
  infinite_class = FP_INFINITE,
  zero_class = FP_ZERO,
  subnormal_class = FP_SUBNORMAL,
  normal_class = FP_NORMAL
};
#endif

float log_gamma(float x);
double log_gamma(double x);
long double log_gamma(long double x);

}  // namespace granum::detail

// GRANUM_LIBM names a C function, and GRANUM_COMPARE is a comparison that a NaN does not make raise an exception.
#ifdef GRANUM_DEVICE_PASS
#define GRANUM_LIBM(name) ::name
#define GRANUM_COMPARE(name, plain) (plain)
#else
#define GRANUM_LIBM(name) __builtin_##name
#define GRANUM_COMPARE(name, plain) __builtin_##name(x, y)
#endif

// Applies FORM to each floating-point type and the C function for it, under the plain name and the suffixed one.
#define GRANUM_EACH_FLOAT(FORM, name, ...)                                        \
  FORM(KOKKOS_INLINE_FUNCTION, float, name, GRANUM_LIBM(name##f), __VA_ARGS__)    \
  FORM(KOKKOS_INLINE_FUNCTION, float, name##f, GRANUM_LIBM(name##f), __VA_ARGS__) \
  FORM(KOKKOS_INLINE_FUNCTION, double, name, GRANUM_LIBM(name), __VA_ARGS__)      \
  FORM(inline, long double, name, __builtin_##name##l, __VA_ARGS__)               \
  FORM(inline, long double, name##l, __builtin_##name##l, __VA_ARGS__)

// Results and parameters that depend on the floating-point type are given as macros of it.
#define GRANUM_SAME(T) T
#define GRANUM_POINTER(T) T*
#define GRANUM_INT(T) int
#define GRANUM_INT_POINTER(T) int*
#define GRANUM_LONG(T) long
#define GRANUM_LONG_LONG(T) long long

#define GRANUM_FORM_1(where, T, name, call, Result) \
  where Result(T) name(T x) { return call(x); }
#define GRANUM_FORM_2(where, T, name, call, Second) \
  where T name(T x, Second(T) y) { return call(x, y); }
#define GRANUM_FORM_3(where, T, name, call, Third) \
  where T name(T x, T y, Third(T) z) { return call(x, y, z); }

#define GRANUM_UNARY_TO(Result, name)            \
  GRANUM_EACH_FLOAT(GRANUM_FORM_1, name, Result) \
  template <granum::detail::Integer T>           \
  KOKKOS_FUNCTION Result(double) name(T x) {     \
    return Kokkos::name(double(x));              \
  }
#define GRANUM_UNARY(name) GRANUM_UNARY_TO(GRANUM_SAME, name)

#define GRANUM_WITH_SECOND(Second, name)               \
  GRANUM_EACH_FLOAT(GRANUM_FORM_2, name, Second)       \
  template <granum::detail::Integer T>                 \
  KOKKOS_FUNCTION double name(T x, Second(double) y) { \
    return Kokkos::name(double(x), y);                 \
  }

#define GRANUM_BINARY(name)                                       \
  GRANUM_EACH_FLOAT(GRANUM_FORM_2, name, GRANUM_SAME)             \
  GRANUM_ALLOW_HOST_CALLS                                         \
  template <class X, class Y>                                     \
  KOKKOS_FUNCTION granum::detail::Promoted<X, Y> name(X x, Y y) { \
    using T = granum::detail::Promoted<X, Y>;                     \
    return Kokkos::name(T(x), T(y));                              \
  }

#define GRANUM_PREDICATE(name)                                                \
  KOKKOS_INLINE_FUNCTION bool name(float x) { return GRANUM_LIBM(name)(x); }  \
  KOKKOS_INLINE_FUNCTION bool name(double x) { return GRANUM_LIBM(name)(x); } \
  inline bool name(long double x) { return __builtin_##name(x); }             \
  template <granum::detail::Integer T>                                        \
  KOKKOS_FUNCTION bool name(T x) {                                            \
    return Kokkos::name(double(x));                                           \
  }

#define GRANUM_COMPARISON(name, plain)                                                          \
  template <granum::detail::Number X, granum::detail::Number Y>                                 \
  KOKKOS_FUNCTION bool name(X left, Y right) {                                                  \
    using T = granum::detail::Promoted<granum::detail::Widened<X>, granum::detail::Widened<Y>>; \
    const T x = T(left), y = T(right);                                                          \
    return GRANUM_COMPARE(name, plain);                                                         \
  }

namespace Kokkos {

GRANUM_UNARY(fabs)
GRANUM_UNARY(exp)
GRANUM_UNARY(exp2)
GRANUM_UNARY(expm1)
GRANUM_UNARY(log)
GRANUM_UNARY(log10)
GRANUM_UNARY(log2)
GRANUM_UNARY(log1p)
GRANUM_UNARY(sqrt)
GRANUM_UNARY(cbrt)
GRANUM_UNARY(sin)
GRANUM_UNARY(cos)
GRANUM_UNARY(tan)
GRANUM_UNARY(asin)
GRANUM_UNARY(acos)
GRANUM_UNARY(atan)
GRANUM_UNARY(sinh)
GRANUM_UNARY(cosh)
GRANUM_UNARY(tanh)
GRANUM_UNARY(asinh)
GRANUM_UNARY(acosh)
GRANUM_UNARY(atanh)
GRANUM_UNARY(erf)
GRANUM_UNARY(erfc)
GRANUM_UNARY(tgamma)
GRANUM_UNARY(ceil)
GRANUM_UNARY(floor)
GRANUM_UNARY(trunc)
GRANUM_UNARY(round)
GRANUM_UNARY(nearbyint)
GRANUM_UNARY(rint)
GRANUM_UNARY(logb)

// The host's lgamma leaves the sign in a global variable, on which threads would race.
#ifdef GRANUM_DEVICE_PASS
GRANUM_UNARY(lgamma)
#else
#define GRANUM_FORM_LGAMMA(where, T, name, call, unused) \
  where T name(T x) { return granum::detail::log_gamma(x); }
GRANUM_EACH_FLOAT(GRANUM_FORM_LGAMMA, lgamma, )
#undef GRANUM_FORM_LGAMMA
template <granum::detail::Integer T>
KOKKOS_FUNCTION double lgamma(T x) {
  return Kokkos::lgamma(double(x));
}
#endif

GRANUM_UNARY_TO(GRANUM_INT, ilogb)
GRANUM_UNARY_TO(GRANUM_LONG, lround)
GRANUM_UNARY_TO(GRANUM_LONG, lrint)
GRANUM_UNARY_TO(GRANUM_LONG_LONG, llround)
GRANUM_UNARY_TO(GRANUM_LONG_LONG, llrint)

GRANUM_WITH_SECOND(GRANUM_INT_POINTER, frexp)
GRANUM_WITH_SECOND(GRANUM_INT, ldexp)
GRANUM_WITH_SECOND(GRANUM_INT, scalbn)
GRANUM_WITH_SECOND(GRANUM_LONG, scalbln)
GRANUM_WITH_SECOND(GRANUM_POINTER, modf)

GRANUM_BINARY(fmod)
GRANUM_BINARY(remainder)
GRANUM_BINARY(fmax)
GRANUM_BINARY(fmin)
GRANUM_BINARY(fdim)
GRANUM_BINARY(pow)
GRANUM_BINARY(hypot)
GRANUM_BINARY(atan2)
GRANUM_BINARY(nextafter)
GRANUM_BINARY(copysign)

GRANUM_PREDICATE(isfinite)
GRANUM_PREDICATE(isinf)
GRANUM_PREDICATE(isnan)
GRANUM_PREDICATE(signbit)

GRANUM_COMPARISON(isgreater, x > y)
GRANUM_COMPARISON(isgreaterequal, x >= y)
GRANUM_COMPARISON(isless, x < y)
GRANUM_COMPARISON(islessequal, x <= y)
GRANUM_COMPARISON(islessgreater, x<y || x> y)
GRANUM_COMPARISON(isunordered, x != x || y != y)

GRANUM_EACH_FLOAT(GRANUM_FORM_3, fma, GRANUM_SAME)
GRANUM_ALLOW_HOST_CALLS
template <class X, class Y, class Z>
KOKKOS_FUNCTION granum::detail::Promoted<X, Y, Z> fma(X x, Y y, Z z) {
  using T = granum::detail::Promoted<X, Y, Z>;
  return Kokkos::fma(T(x), T(y), T(z));
}

GRANUM_EACH_FLOAT(GRANUM_FORM_3, remquo, GRANUM_INT_POINTER)
GRANUM_ALLOW_HOST_CALLS
template <class X, class Y>
KOKKOS_FUNCTION granum::detail::Promoted<X, Y> remquo(X x, Y y, int* quotient) {
  using T = granum::detail::Promoted<X, Y>;
  return Kokkos::remquo(T(x), T(y), quotient);
}

KOKKOS_FUNCTION constexpr int abs(int x) { return x < 0 ? -x : x; }
KOKKOS_FUNCTION constexpr long abs(long x) { return x < 0 ? -x : x; }
KOKKOS_FUNCTION constexpr long long abs(long long x) { return x < 0 ? -x : x; }
KOKKOS_INLINE_FUNCTION float abs(float x) { return Kokkos::fabs(x); }
KOKKOS_INLINE_FUNCTION double abs(double x) { return Kokkos::fabs(x); }
inline long double abs(long double x) { return Kokkos::fabs(x); }

#ifdef GRANUM_LACKS_NAN
KOKKOS_INLINE_FUNCTION float nanf(const char*) { return __builtin_nanf(""); }
KOKKOS_INLINE_FUNCTION double nan(const char*) { return __builtin_nan(""); }
#else
KOKKOS_INLINE_FUNCTION float nanf(const char* payload) { return GRANUM_LIBM(nanf)(payload); }
KOKKOS_INLINE_FUNCTION double nan(const char* payload) { return GRANUM_LIBM(nan)(payload); }
#endif
inline long double nanl(const char* payload) { return __builtin_nanl(payload); }

// For the host only, as the direction is a long double.
inline float nexttowardf(float x, long double y) { return __builtin_nexttowardf(x, y); }
inline long double nexttowardl(long double x, long double y) { return __builtin_nexttowardl(x, y); }
inline float nexttoward(float x, long double y) { return __builtin_nexttowardf(x, y); }
inline double nexttoward(double x, long double y) { return __builtin_nexttoward(x, y); }
inline long double nexttoward(long double x, long double y) { return __builtin_nexttowardl(x, y); }
template <granum::detail::Integer T>
double nexttoward(T x, long double y) {
  return __builtin_nexttoward(double(x), y);
}

GRANUM_ALLOW_HOST_CALLS
template <granum::detail::Arithmetic X>
KOKKOS_FUNCTION int fpclassify(X x) {
  const auto size = Kokkos::fabs(x);
  if (Kokkos::isnan(size)) return granum::detail::nan_class;
  if (Kokkos::isinf(size)) return granum::detail::infinite_class;
  if (size >= norm_min_v<granum::detail::Promoted<X>>) return granum::detail::normal_class;
  return size == 0 ? granum::detail::zero_class : granum::detail::subnormal_class;
}

template <granum::detail::Arithmetic X>
KOKKOS_FUNCTION bool isnormal(X x) {
  return Kokkos::fpclassify(x) == granum::detail::normal_class;
}

GRANUM_ALLOW_HOST_CALLS
template <class X, class Y, class Z>
KOKKOS_FUNCTION granum::detail::Promoted<X, Y, Z> hypot(X x, Y y, Z z) {
  using T = granum::detail::Promoted<X, Y, Z>;
  const T squares = T(x) * T(x) + T(y) * T(y) + T(z) * T(z);
  // The slow form is needed only where a square overflowed or lost digits.
  if (squares >= norm_min_v<T> / epsilon_v<T> && squares <= finite_max_v<T>) return Kokkos::sqrt(squares);
  return Kokkos::hypot(Kokkos::hypot(T(x), T(y)), T(z));
}

#ifdef GRANUM_DEVICE_PASS
KOKKOS_INLINE_FUNCTION float rsqrt(float x) { return ::rsqrtf(x); }
KOKKOS_INLINE_FUNCTION double rsqrt(double x) { return ::rsqrt(x); }
#else
KOKKOS_INLINE_FUNCTION float rsqrt(float x) { return 1 / Kokkos::sqrt(x); }
KOKKOS_INLINE_FUNCTION double rsqrt(double x) { return 1 / Kokkos::sqrt(x); }
#endif
inline long double rsqrt(long double x) { return 1 / Kokkos::sqrt(x); }
KOKKOS_INLINE_FUNCTION float rsqrtf(float x) { return Kokkos::rsqrt(x); }
inline long double rsqrtl(long double x) { return Kokkos::rsqrt(x); }
template <granum::detail::Integer T>
KOKKOS_FUNCTION double rsqrt(T x) {
  return Kokkos::rsqrt(double(x));
}

KOKKOS_INLINE_FUNCTION float rcp(float x) { return 1 / x; }
KOKKOS_INLINE_FUNCTION double rcp(double x) { return 1 / x; }
inline long double rcp(long double x) { return 1 / x; }
KOKKOS_INLINE_FUNCTION float rcpf(float x) { return 1 / x; }
inline long double rcpl(long double x) { return 1 / x; }
template <granum::detail::Integer T>
KOKKOS_FUNCTION double rcp(T x) {
  return 1 / double(x);
}

}  // namespace Kokkos

// For the overloads on halves and SIMD vectors.
// clang-format off
#define GRANUM_EACH_ROUNDING_FUNCTION(DO) DO(ceil) DO(floor) DO(trunc) DO(round) DO(nearbyint) DO(rint)
#define GRANUM_EACH_SMOOTH_FUNCTION(DO)                                                                      \
  DO(fabs) DO(exp) DO(exp2) DO(expm1) DO(log) DO(log10) DO(log2) DO(log1p) DO(logb) DO(cbrt) DO(rsqrt) DO(rcp) \
  DO(sin) DO(cos) DO(tan) DO(asin) DO(acos) DO(atan) DO(sinh) DO(cosh) DO(tanh) DO(asinh) DO(acosh) DO(atanh)  \
  DO(erf) DO(erfc) DO(tgamma) DO(lgamma) DO(fmod) DO(remainder) DO(fmax) DO(fmin) DO(fdim) DO(pow) DO(hypot)   \
  DO(atan2) DO(copysign) DO(fma)
// clang-format on

#undef GRANUM_LIBM
#undef GRANUM_COMPARE
#undef GRANUM_EACH_FLOAT
#undef GRANUM_SAME
#undef GRANUM_POINTER
#undef GRANUM_INT
#undef GRANUM_INT_POINTER
#undef GRANUM_LONG
#undef GRANUM_LONG_LONG
#undef GRANUM_FORM_1
#undef GRANUM_FORM_2
#undef GRANUM_FORM_3
#undef GRANUM_UNARY_TO
#undef GRANUM_UNARY
#undef GRANUM_WITH_SECOND
#undef GRANUM_BINARY
#undef GRANUM_PREDICATE
#undef GRANUM_COMPARISON

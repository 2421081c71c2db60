// The real and complex functions, against those of std.
#include <support/every_space.hpp>

#include <cmath>
#include <complex>
#include <iomanip>
#include <limits>
#include <random>
#include <sstream>
#include <vector>

namespace {

using Kokkos::complex;

template <class Expected, class Actual>
constexpr bool is(Actual) {
  return std::is_same_v<Expected, Actual>;
}

template <class Exec, class T>
Kokkos::View<T*, Exec> on_space(const std::vector<T>& values) {
  const Kokkos::View<T*, Exec> view("values", values.size());
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < values.size(); ++i) host(i) = values[i];
  Kokkos::deep_copy(view, host);
  return view;
}

// clang-format off
#define REAL_FUNCTIONS(F)                                                                                            \
  F(abs(x)) F(fabs(x)) F(exp(x)) F(exp2(x)) F(expm1(x)) F(log(x)) F(log10(x)) F(log2(x)) F(log1p(x)) F(sqrt(x))      \
  F(cbrt(x)) F(sin(x)) F(cos(x)) F(tan(x)) F(asin(x)) F(acos(x)) F(atan(x)) F(sinh(x)) F(cosh(x)) F(tanh(x))         \
  F(asinh(x)) F(acosh(x)) F(atanh(x)) F(erf(x)) F(erfc(x)) F(tgamma(x)) F(lgamma(y * y + 3)) F(ceil(x)) F(floor(x))  \
  F(trunc(x)) F(round(x)) F(nearbyint(x)) F(rint(x)) F(logb(x)) F(ilogb(y)) F(lround(y)) F(llround(y)) F(lrint(y))   \
  F(llrint(y)) F(frexp(y, &n)) F(ldexp(x, n)) F(scalbn(x, 3)) F(scalbln(x, 3l)) F(modf(x, &whole)) F(fmod(x, y))     \
  F(remainder(x, y)) F(remquo(x, y, &n)) F(fmax(x, y)) F(fmin(x, y)) F(fdim(x, y)) F(pow(x, y)) F(pow(x, 3))         \
  F(hypot(x, y)) F(hypot(y, y, 2)) F(atan2(x, y)) F(nextafter(x, y)) F(copysign(x, y)) F(fma(x, y, y))               \
  F(isfinite(x)) F(isinf(x)) F(isnan(x)) F(isnormal(x)) F(signbit(x)) F(fpclassify(x)) F(isgreater(x, y))            \
  F(isgreaterequal(x, y)) F(isless(x, y)) F(islessequal(x, y)) F(islessgreater(x, y)) F(isunordered(x, y))

#define COMPLEX_FUNCTIONS(F)                                                                                         \
  F(sqrt(z)) F(exp(z)) F(log(z)) F(log10(z)) F(sin(z)) F(cos(z)) F(tan(z)) F(sinh(z)) F(cosh(z)) F(tanh(z))          \
  F(asin(z)) F(acos(z)) F(atan(z)) F(asinh(z)) F(acosh(z)) F(atanh(z)) F(conj(z)) F(abs(z))
// clang-format on

#define NAME(call) #call,
#define FROM_KOKKOS(call) results(i, k++) = Result(Kokkos::call);
#define FROM_STD(call) Result(std::call),
#define FROM_C(call) Result(c_library::call),

// The complex functions of libc++, and of libstdc++ in a file that clang compiles for a GPU, are less exact than C's.
namespace c_library {

using Wide = std::complex<long double>;
__extension__ typedef _Complex long double CWide;
#define FORWARD(name)                                    \
  Wide name(const Wide& z) {                             \
    CWide argument;                                      \
    __real__ argument = z.real();                        \
    __imag__ argument = z.imag();                        \
    const CWide result = __builtin_c##name##l(argument); \
    return {__real__ result, __imag__ result};           \
  }
// clang-format off
FORWARD(sqrt) FORWARD(exp) FORWARD(log) FORWARD(sin) FORWARD(cos) FORWARD(tan) FORWARD(sinh) FORWARD(cosh)
FORWARD(tanh) FORWARD(asin) FORWARD(acos) FORWARD(atan) FORWARD(asinh) FORWARD(acosh) FORWARD(atanh)
Wide log10(const Wide& z) { return c_library::log(z) / std::log(10.0L); }
// clang-format on
using std::abs;
using std::conj;

}  // namespace c_library

template <class Exec, class T>
void check_real_functions() {
  using Limits = std::numeric_limits<T>;
  using Result = T;
  std::vector<T> inputs = {0, -T(0), 1, T(2.5), Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min()};
  std::mt19937 random(2);
  while (inputs.size() < 200) inputs.push_back(std::uniform_real_distribution<T>(-4, 4)(random));
  const std::vector<const char*> names = {REAL_FUNCTIONS(NAME)};
  const auto xs = on_space<Exec>(inputs);
  const Kokkos::View<T**, Exec> results("results", inputs.size(), names.size());
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, 200), KOKKOS_LAMBDA(int i) {
        T x = xs(i), y = xs(100 + i / 2), whole;
        int n, k = 0;
        REAL_FUNCTIONS(FROM_KOKKOS)
      });
  const auto actual = test::on_host(results);
  for (int i = 0; i < 200; ++i) {
    T x = inputs[i], y = inputs[100 + i / 2], whole;
    int n, k = 0;
    for (const T expected : {REAL_FUNCTIONS(FROM_STD)}) {
      const T got = actual(i, k);
      EXPECT_TRUE(got == expected || (std::isnan(got) && std::isnan(expected)) ||
                  std::abs(got - expected) < 12 * Limits::epsilon() * std::abs(expected) + Limits::min())
          << names[k] << " is " << got << ", not " << expected << ", for " << x << " and " << y;
      ++k;
    }
  }
}

TEST_EVERY_SPACE(Math, MatchesStd) {
  check_real_functions<Exec, float>();
  check_real_functions<Exec, double>();
}

TEST_EVERY_SPACE(Math, PromotesAndAvoidsOverflow) {
  EXPECT_EQ(0, test::count_failures<Exec>(
                   1, KOKKOS_LAMBDA(long) {
                     static_assert(std::is_same_v<decltype(Kokkos::pow(2.f, 2)), double>);
                     static_assert(std::is_same_v<decltype(Kokkos::fma(1.f, 1.f, 1.f)), float>);
                     static_assert(std::is_same_v<decltype(Kokkos::abs(short(1))), int>);
                     return Kokkos::sqrt(16) == 4 && Kokkos::fmax(1, 2.5f) == 2.5 && Kokkos::abs(-3l) == 3 &&
                            Kokkos::rcp(4) == 0.25 && Kokkos::fabs(Kokkos::rsqrt(4) - 0.5) < 1e-15 &&
                            Kokkos::floorf(1.5f) == 1 && Kokkos::isnan(Kokkos::nan("")) &&
                            Kokkos::fabs(Kokkos::hypot(2e300, 3e300, 6e300) / 7e300 - 1) < 1e-15 &&
                            Kokkos::fabs(Kokkos::hypot(2e-300, 3e-300, 6e-300) / 7e-300 - 1) < 1e-15;
                   }));
}

TEST(Math, KeepsLongDoubleOnTheHost) {
  EXPECT_EQ(Kokkos::sqrt(2.l), std::sqrt(2.l));
  EXPECT_EQ(Kokkos::expl(2), std::exp(2.l));
  EXPECT_EQ(Kokkos::atan2(1, 3.l), std::atan2(1.l, 3.l));
  EXPECT_EQ(Kokkos::nexttoward(1.f, 2.l), std::nexttoward(1.f, 2.l));
  EXPECT_EQ(Kokkos::sqrt(1 / complex(-9.l, -0.l)).imag(), std::sqrt(1 / 9.l));
}

// Compares with a wider std::complex on a grid that has both sides of every cut, the poles and the ends of the range.
template <class Exec, class T>
void check_complex_functions() {
  using Limits = std::numeric_limits<T>;
  using Wide = std::complex<long double>;
  std::vector<T> parts = {0,
                          Limits::denorm_min(),
                          Limits::min(),
                          T(1e-10),
                          T(0.5),
                          1 - Limits::epsilon(),
                          1,
                          1 + Limits::epsilon(),
                          2,
                          50,
                          std::log(Limits::max()) + T(0.1),
                          T(1e20),
                          Limits::max()};
  std::mt19937 random(3);
  while (parts.size() < 24) parts.push_back(std::uniform_real_distribution<T>(0, 3)(random));
  std::vector<complex<T>> inputs;
  for (const T x : parts) {
    for (const T y : parts) inputs.insert(inputs.end(), {{x, y}, {-x, y}, {x, -y}, {-x, -y}});
  }
  const int n = int(inputs.size());
  const std::vector<const char*> names = {COMPLEX_FUNCTIONS(NAME) "z / w"};
  const auto zs = on_space<Exec>(inputs);
  const Kokkos::View<complex<T>**, Exec> results("results", n, names.size());
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, n), KOKKOS_LAMBDA(int i) {
        using Result = complex<T>;
        const complex<T> z = zs(i);
        int k = 0;
        COMPLEX_FUNCTIONS(FROM_KOKKOS)
        results(i, k) = z / zs(i * 37 % n);
      });
  const auto actual = test::on_host(results);
  const auto widen = [](const complex<T>& z) { return Wide(z.real(), z.imag()); };
  for (int i = 0; i < n; ++i) {
    using Result = Wide;
    const Wide z = widen(inputs[i]);
    int k = -1;
    for (const Wide& expected : {COMPLEX_FUNCTIONS(FROM_C) z / widen(inputs[i * 37 % n])}) {
      const Wide got = widen(actual(i, ++k));
      if (!(std::abs(expected.real()) <= Limits::max() && std::abs(expected.imag()) <= Limits::max())) {
        ASSERT_FALSE(std::isfinite(std::abs(got))) << names[k] << " is " << got << " for " << z;
      } else {
        ASSERT_TRUE(std::abs(got - expected) <= 8 * (Limits::epsilon() * std::abs(expected) + Limits::denorm_min()))
            << std::setprecision(18) << names[k] << " is " << got << ", not " << expected << ", for " << z;
      }
    }
  }
}

TEST_EVERY_SPACE(Complex, FunctionsMatchStd) {
  check_complex_functions<Exec, float>();
  check_complex_functions<Exec, double>();
}

static_assert(std::is_trivially_copyable_v<complex<double>> && sizeof(complex<float>) == 8);
#ifdef KOKKOS_ENABLE_COMPLEX_ALIGN
static_assert(alignof(complex<double>) == 16);
#else
static_assert(alignof(complex<double>) == 8);
#endif
static_assert(complex(-5., 10.) / complex(3., 4.) == complex(1., 2.) && 2 != complex(2., 1.));
static_assert(is<complex<double>>(complex(1.f) * 2.) && is<complex<float>>(2 * complex(1.f)));
static_assert(is<double>(Kokkos::real(1)) && is<complex<float>>(Kokkos::conj(1.f)));

TEST_EVERY_SPACE(Complex, Arithmetic) {
  EXPECT_EQ(0, test::count_failures<Exec>(
                   1, KOKKOS_LAMBDA(long) {
                     using Z = complex<double>;
                     const Z a(1, 2), b(3, 4);
                     Z c = a;
                     (((c += b) *= c) -= 4) /= Z(0, 2);
                     volatile Z v = a, w = b;
                     v += w;
                     v *= 2;
                     Z plain;
                     plain = v;
                     auto [x, y] = plain;
                     return a * b == Z(-5, 10) && 1 - a == Z(0, -2) && 25 / b == Z(3, -4) &&
                            -a / 2 == complex(-.5f, -1.f) && c == Z(24, 12) && x == 8 && y == 12 &&
                            a / Z(Kokkos::infinity_v<double>) == 0 && Kokkos::pow(a, 3) == a * a * a &&
                            Kokkos::pow(Z(), 0) == 1 && Kokkos::pow(Z(), b) == 0 &&
                            Kokkos::abs(Kokkos::pow(Z(-4), 0.5) - Z(0, 2)) < 1e-15 &&
                            Kokkos::abs(Kokkos::pow(Z(0, 1), Z(0, 1)) - 0.20787957635076193) < 1e-15 &&
                            Kokkos::abs(Kokkos::pow(2, Z(0, 1)) - Kokkos::polar(1., Kokkos::log(2))) < 1e-15;
                   }));
}

TEST(Complex, MixesWithStd) {
  const std::complex<double> theirs(1, 2);
  complex ours = theirs;
  ours += theirs;
  std::complex<double> back = ours, direct(ours);
  EXPECT_EQ(back, 2. * theirs);
  EXPECT_EQ(direct, back);
  back = theirs * ours;
  ours = back;
  EXPECT_TRUE(ours == back && theirs != ours && ours == complex(-6., 8.));
  EXPECT_EQ(Kokkos::exp(std::complex<float>()), complex(1.f));
}

TEST(Complex, IsPrintedAndParsedAsStdIs) {
  std::stringstream text;
  text << std::setw(9) << complex(1.5, -2.) << " 3 x";
  EXPECT_EQ(text.str(), " (1.5,-2) 3 x");
  complex<float> a, b, c = 7;
  text >> a >> b >> c;
  EXPECT_TRUE(a == complex(1.5f, -2.f) && b == 3 && c == 7 && text.fail());
}

}  // namespace

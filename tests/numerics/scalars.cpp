// Halves, the special functions and the reproducible sum.
#include <Kokkos_MathematicalSpecialFunctions.hpp>
#include <algorithm>
#include <granum/numerics/half_class.hpp>
#include <granum/reproducible_sum.hpp>

#include "support/team_shapes.hpp"
#include "support/vectors.hpp"

namespace {

namespace KE = Kokkos::Experimental;
using test::count_failures;

// Each finite value survives float; a midpoint goes to the even neighbour, and what lies beside it to the nearer one.
template <class Exec, class Half>
void expect_exact_rounding() {
  EXPECT_EQ(count_failures<Exec>(
                Half::infinite - 1,
                KOKKOS_LAMBDA(long bits) {
                  const Half low = Half::from_bits(bits), high = Half::from_bits(bits + 1);
                  const double middle = (double(low) + double(high)) / 2;
                  const unsigned even = bits + bits % 2;
                  return Half(float(low)).bits() == bits && low < high && -low == Half(-double(low)) &&
                         Half(middle).bits() == even && Half(float(middle)).bits() == even &&
                         Half(middle * (1 - 0x1p-40)) == low && Half(middle * (1 + 0x1p-40)) == high &&
                         Kokkos::nextafter(low, high) == high;
                }),
            0);
}

TEST_EVERY_SPACE(Half, RoundsToNearestEven) {
  using Binary16 = granum::detail::Half<10>;
  expect_exact_rounding<Exec, Binary16>();
  expect_exact_rounding<Exec, granum::detail::Half<7>>();
  static_assert(Binary16(1).bits() == 0x3C00 && Binary16(65504).bits() == 0x7BFF && Binary16(65520).bits() == 0x7C00);
  EXPECT_TRUE(Kokkos::real(Binary16(3)) == 3 && Kokkos::imag(Binary16(3)) == 0);
}

TEST_EVERY_SPACE(Half, WorksInKernels) {
  using KE::half_t;
  const Kokkos::View<half_t, Exec> count("count");
  half_t largest = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Exec>(0, 100),
      KOKKOS_LAMBDA(int i, half_t& most) {
        Kokkos::atomic_add(&count(), half_t(0.5F));
        const half_t root = Kokkos::sqrt(KE::cast_to_half(i + 1));
        if (root < KE::infinity_v<half_t> && !Kokkos::isnan(root)) most = Kokkos::max(most, root);
      },
      Kokkos::Max<half_t>(largest));
  EXPECT_EQ(KE::cast_from_half<double>(largest), 10);
  EXPECT_EQ(KE::cast_from_half<int>(test::value_of(count)), 50);
}

using Z = Kokkos::complex<double>;
struct Row {
  Z z, erf, erfcx, j0, y1, i1, k0, h10, h21;
};

// The expected values come from mpmath, at 40 digits.
TEST_EVERY_SPACE(SpecialFunctions, MatchReferenceValues) {
  const auto rows = test::to_view<Exec>(std::vector<Row>{
      {{0.5, 0.25},
       {0.5486893605537622, 0.2219909542883733},
       {0.5937088515052158, -0.1247649229640297},
       {0.9527100971539098, -0.06103985322590652},
       {-1.240371325703462, 0.5003496069728069},
       {0.251855563588085, 0.1358463567516793},
       {0.8057664451186273, -0.3758523362239238},
       {0.6060013460060023, -0.4358355161194319},
       {0.7483007616750219, 1.354733499531985}},
      {{-3, 2},
       {-0.9989632788568172, -1.15467243792906e-05},
       {250.3473062037391, 159.1878510481872},
       {-1.249234879607422, 0.9479837920577348},
       {1.236114779014097, -0.8352164439165685},
       {0.812780941073578, 3.7806829613713},
       {-13.5729532019158, 1.499344424826927},
       {0.0177932703039946, 0.05281940449715538},
       {-1.615365292495822, -2.497096839252946}},
      {{7, -0.5},
       {1, -3.794671215911276e-23},
       {0.07941406068491001, 0.005562663418195083},
       {0.3384152197025297, -0.001523224514355363},
       {-0.3401254616024225, -0.009849199968757789},
       {139.0738422258133, -70.44083579997843},
       {0.0003651021822978503, 0.0002161490912698209},
       {0.4959446822968908, -0.02516217833359998},
       {-0.009547673770360064, 0.1837897601525628}},
      {{26, -3},
       {1, 3.747367637804983e-292},
       {0.02139971444730823, 0.002465605965417515},
       {1.556721190261337, 0.2101080881045301},
       {-1.549611280565049, -0.2391360709220632},
       {-14751369530.10881, -2949160356.836292},
       {-1.241361811857282e-12, 1.053731950203682e-13},
       {3.105683948581702, 0.420369051586277},
       {0.0003001054975665658, 0.007773884803901932}},
  });
  EXPECT_EQ(count_failures<Exec>(
                rows.size(),
                KOKKOS_LAMBDA(long i) {
                  const auto near = [](Z x, Z right) { return Kokkos::abs(x - right) <= 1e-13 * Kokkos::abs(right); };
                  const Row r = rows(i);
                  return near(KE::erf(r.z), r.erf) && near(KE::erfcx(r.z), r.erfcx) &&
                         near(KE::cyl_bessel_j0(r.z), r.j0) && near(KE::cyl_bessel_y1(r.z), r.y1) &&
                         near(KE::cyl_bessel_i1(r.z), r.i1) && near(KE::cyl_bessel_k0(r.z), r.k0) &&
                         near(KE::cyl_bessel_h10(r.z), r.h10) && near(KE::cyl_bessel_h21(r.z), r.h21);
                }),
            0);
  const std::pair<double, double> points[] = {
      {0.125, 1.6234256405841687}, {0.75, 0.34034081291123003}, {30, 3.0215520106888124e-15}};
  for (const auto& [x, right] : points) EXPECT_NEAR(KE::expint1(x), right, 2e-15 * right);
}

template <class Exec, class T>
T reproducible_sum(const std::vector<T>& terms) {
  const auto view = test::to_view<Exec>(terms);
  granum::ReproducibleSum<T> total;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Exec>(0, view.size()),
      KOKKOS_LAMBDA(int i, granum::ReproducibleSum<T>& sum) { sum += view(i); }, total);
  return total.value();
}

template <class Exec, class T>
void expect_any_order(int binades) {
  auto terms = test::noisy_vector(test::large<Exec>, binades, [&](unsigned x) {
    return std::ldexp(T(static_cast<int>(x)) / 3, static_cast<int>(x / 7 % binades) - binades / 2 - 30);
  });
  granum::ReproducibleSum<T> by_loop;
  long double plain = 0, size = 0;
  for (const T term : terms) {
    by_loop += term;
    plain += term;
    size += std::abs(term);
  }
  EXPECT_LE(std::abs(by_loop.value() - plain), size * Kokkos::epsilon_v<T>);
  EXPECT_EQ(reproducible_sum<Exec>(terms), by_loop.value());
  std::ranges::sort(terms, {}, [](T term) { return std::abs(term); });
  EXPECT_EQ(reproducible_sum<Exec>(terms), by_loop.value());
}

TEST_EVERY_SPACE(ReproducibleSum, HasTheSameBitsInAnyOrder) {
  for (const int binades : {1, 40, 200}) expect_any_order<Exec, float>(binades);
  for (const int binades : {1, 100, 1900}) expect_any_order<Exec, double>(binades);
}

TEST_EVERY_SPACE(ReproducibleSum, CancelsExactlyAndKeepsInfinities) {
  const auto sum = reproducible_sum<Exec, double>;
  const double infinity = Kokkos::infinity_v<double>;
  EXPECT_EQ(sum({}), 0);
  EXPECT_EQ(sum({1e16, -1, -1e16}), -1);
  EXPECT_EQ(sum({1, 0x1p-53, 0x1p-100}), 1 + 0x1p-52);
  EXPECT_EQ(sum({0x1p-1074, 0x1p-1074}), 0x1p-1073);
  EXPECT_EQ(sum({1e308, 1e308, -1e308}), 1e308);
  EXPECT_EQ(sum({1, -infinity}), -infinity);
  EXPECT_TRUE(std::isnan(sum({infinity, -infinity})));
}

static_assert(Kokkos::norm(Z(3, 4)) == 25 && Kokkos::norm(-3) == 9 &&
              std::is_same_v<decltype(Kokkos::norm(3)), double>);

TEST_EVERY_SPACE(Half, IsClassifiedAndComparedAsItself) {
  const auto holds = KOKKOS_LAMBDA(long) {
    const KE::half_t tiny = Kokkos::denorm_min_v<KE::half_t>;
    const KE::half_t one = 1;
    return Kokkos::fpclassify(tiny) == FP_SUBNORMAL && Kokkos::fpclassify(one) == FP_NORMAL &&
           Kokkos::isless(tiny, one) && !Kokkos::isunordered(one, 2.0);
  };
  EXPECT_EQ(count_failures<Exec>(1, holds), 0);
}

}  // namespace

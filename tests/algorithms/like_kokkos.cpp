// Where Kokkos's algorithms differ from std's. The expectations are those of Kokkos 5.0.2.
#include <Kokkos_StdAlgorithms.hpp>

#include "support/team_shapes.hpp"
#include "support/vectors.hpp"

namespace {

namespace KE = Kokkos::Experimental;
using test::to_vector;
using test::to_view;
using testing::ElementsAre;

TEST_EVERY_SPACE(LikeKokkos, ExtremesLookPastNaN) {
  constexpr int n = 4000;
  for (const int at : {0, 1, n / 2, n - 1}) {
    auto numbers = test::noisy_vector(n, 3, [](std::uint32_t x) { return x % 5 == 0 ? NAN : 100.0 + x % 13; });
    numbers[at] = NAN;
    numbers[2500] = -1;
    numbers[1500] = 1000;
    const auto view = to_view<Exec>(numbers);
    EXPECT_EQ(KE::min_element(Exec(), view) - KE::begin(view), 2500);
    EXPECT_EQ(KE::max_element(Exec(), view) - KE::begin(view), 1500);
    const auto both = KE::minmax_element(Exec(), view);
    EXPECT_EQ(std::pair(both.first - KE::begin(view), both.second - KE::begin(view)), std::pair(2500L, 1500L));
  }
}

struct Add {
  KOKKOS_FUNCTION auto operator()(auto a, auto b) const { return a + b; }
};
struct Huge {
  KOKKOS_FUNCTION int operator()(long) const { return 2'000'000'000; }
};

TEST_EVERY_SPACE(LikeKokkos, ArithmeticIsAsWideAsItsResult) {
  const auto ints = to_view<Exec>(std::vector{2'000'000'000, -2'000'000'000});
  const Kokkos::View<long*, Exec> wide("wide", 2);
  EXPECT_EQ(KE::transform_reduce(Exec(), ints, ints, 0L), 8'000'000'000'000'000'000);
  KE::adjacent_difference(Exec(), ints, wide);
  EXPECT_THAT(to_vector(wide), ElementsAre(2'000'000'000, -4'000'000'000));
  KE::transform_inclusive_scan(Exec(), wide, wide, Add(), Huge());
  EXPECT_THAT(to_vector(wide), ElementsAre(2'000'000'000, 4'000'000'000));
}

struct Near {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a - b <= 1 && b - a <= 1; }
};

TEST_EVERY_SPACE(LikeKokkos, UniqueKeepsTheLastOfARunButATeamsTheFirst) {
  const std::vector numbers{1, 2, 3, 5, 6, 7, 9, 1};
  const auto front = [](const auto& view, int n) { return to_vector(Kokkos::subview(view, std::pair(0, n))); };
  const auto items = to_view<Exec>(numbers);
  const Kokkos::View<int*, Exec> copied("copied", 8);
  EXPECT_EQ(KE::unique_copy(Exec(), items, copied, Near()) - KE::begin(copied), 4);
  EXPECT_EQ(KE::unique(Exec(), items, Near()) - KE::begin(items), 4);
  EXPECT_THAT(front(copied, 4), ElementsAre(3, 7, 9, 1));
  EXPECT_THAT(front(items, 4), ElementsAre(3, 7, 9, 1));

  for (const auto& shape : test::team_shapes<Exec>(1)) {
    const auto own = to_view<Exec>(numbers);
    int miscounts = -1;
    Kokkos::parallel_reduce(
        shape,
        KOKKOS_LAMBDA(const test::Member<Exec>& team, int& count) {
          count += KE::unique_copy(team, own, copied, Near()) - KE::begin(copied) != 4;
          count += KE::unique(team, own, Near()) - KE::begin(own) != 6;
        },
        miscounts);
    EXPECT_EQ(miscounts, 0);
    EXPECT_THAT(front(copied, 4), ElementsAre(3, 7, 9, 1));
    EXPECT_THAT(front(own, 6), ElementsAre(1, 3, 5, 7, 9, 1));
  }
}

}  // namespace

// local_deep_copy by one thread and by a team.
#include "support/every_space.hpp"

namespace {

using Kokkos::ALL;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;
using Kokkos::View;
using Kokkos::Experimental::local_deep_copy;

// Its assignment shows, so a copy of bytes would be caught.
struct Stamped {
  Stamped() = default;
  Stamped(const Stamped&) = default;
  KOKKOS_FUNCTION Stamped(int v) : value(v) {}
  KOKKOS_FUNCTION Stamped& operator=(const Stamped& other) {
    value = other.value;
    assigned = true;
    return *this;
  }
  KOKKOS_FUNCTION bool operator==(const Stamped& other) const { return assigned && value == other.value; }
  int value = 0;
  bool assigned = false;
};

// Copies the even slices and fills the odd ones, leaving out the last `margin` columns.
template <class Exec, class T, class ToLayout, class FromLayout, unsigned Traits = 0>
void check_slices(int rows, int columns, int margin) {
  constexpr int slices = 6;
  const View<T***, ToLayout, Exec> plain("to", slices, rows, columns);
  const View<T***, ToLayout, Exec, Kokkos::MemoryTraits<Traits>> to = plain;
  const View<T***, FromLayout, Exec> from("from", slices, rows, columns);
  const Kokkos::pair<int, int> kept(0, columns - margin);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, from.size()), KOKKOS_LAMBDA(int n) { from.data()[n] = T(n % 100); });
  const auto is_right = KOKKOS_LAMBDA(long n) {
    const long s = n % slices, i = n / slices % rows, j = n / slices / rows;
    return plain(s, i, j) == (j >= kept.second ? T(-1) : s % 2 == 0 ? from(s, i, j) : T(7));
  };

  Kokkos::deep_copy(plain, T(-1));
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, slices), KOKKOS_LAMBDA(int s) {
        if (s % 2 == 0)
          local_deep_copy(Kokkos::subview(to, s, ALL, kept), Kokkos::subview(from, s, ALL, kept));
        else
          local_deep_copy(Kokkos::subview(to, s, ALL, kept), 7);
      });
  EXPECT_EQ(test::count_failures<Exec>(plain.size(), is_right), 0);

  Kokkos::deep_copy(plain, T(-1));
  using Policy = Kokkos::TeamPolicy<Exec>;
  Kokkos::parallel_for(
      Policy(slices, std::min(Exec::concurrency(), 3), 2), KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int s = team.league_rank();
        local_deep_copy(team, Kokkos::subview(to, s, ALL, kept), 7);
        if (s % 2 == 0) local_deep_copy(team, Kokkos::subview(to, s, ALL, kept), Kokkos::subview(from, s, ALL, kept));
      });
  EXPECT_EQ(test::count_failures<Exec>(plain.size(), is_right), 0);
}

TEST_EVERY_SPACE(LocalCopy, ContiguousAtEveryAlignment) {
  for (const int columns : {1, 3, 4, 16, 37, 333}) {
    check_slices<Exec, signed char, LayoutRight, LayoutRight>(5, columns, 0);
    check_slices<Exec, double, LayoutRight, LayoutRight>(5, columns, 0);
  }
}

TEST_EVERY_SPACE(LocalCopy, StridesClassesAndAtomics) {
  check_slices<Exec, double, LayoutRight, LayoutRight>(5, 9, 2);
  check_slices<Exec, double, LayoutRight, LayoutRight>(5, 9, 9);
  check_slices<Exec, int, LayoutLeft, LayoutRight, Kokkos::Atomic>(4, 7, 1);
  check_slices<Exec, Stamped, LayoutRight, LayoutRight>(4, 7, 0);
}

TEST_EVERY_SPACE(LocalCopy, ContiguousLayoutsOfAnyRankKeepTheirIndices) {
  const View<int********, LayoutLeft, Exec> left("left", 2, 3, 1, 2, 1, 1, 2, 2);
  const View<int********, LayoutRight, Exec> right("right", 2, 3, 1, 2, 1, 1, 2, 2);
  const View<int, Exec> scalar("scalar");
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, 1), KOKKOS_LAMBDA(int) {
        for (int n = 0; n < 48; ++n) left.data()[n] = n;
        local_deep_copy(right, left);
        local_deep_copy(scalar, Kokkos::subview(right, 1, 2, 0, 1, 0, 0, 1, 1));
      });
  EXPECT_EQ(
      test::count_failures<Exec>(
          48, KOKKOS_LAMBDA(long n) { return right(n % 2, n / 2 % 3, 0, n / 6 % 2, 0, 0, n / 12 % 2, n / 24) == n; }),
      0);
  EXPECT_EQ(test::value_of(scalar), 47);
}

// On a GPU, the lanes of a warp whose rows are alike copy each other's.
TEST_EVERY_SPACE(LocalCopy, EachThreadSeesItsOwnRowAtOnce) {
  constexpr int rows = 200;
  for (const int columns : {16, 18, 70}) {
    for (const bool uneven : {false, true}) {
      const View<long**, LayoutRight, Exec> from("from", rows, columns), to("to", rows, columns);
      const auto is_right = KOKKOS_LAMBDA(long i) {
        const Kokkos::pair<int, int> used(0, uneven && i % 50 == 7 ? columns - 2 : columns);
        const auto source = Kokkos::subview(from, i, used);
        const auto target = Kokkos::subview(to, i, used);
        alignas(16) long own[70];
        const View<long*, Exec> on_stack(own, used.second);
        local_deep_copy(source, i);
        source(i % 16) = -1;
        local_deep_copy(target, source);
        local_deep_copy(on_stack, target);
        int wrong = 0;
        for (int j = 0; j < used.second; ++j) wrong += target(j) != (j == i % 16 ? -1 : i) || own[j] != target(j);
        return wrong == 0 && (used.second == columns || to(i, columns - 1) == 0);
      };
      EXPECT_EQ(test::count_failures<Exec>(rows, is_right), 0) << columns << " columns";
    }
  }
}

}  // namespace

// mdspan and submdspan, compared with View and subview.
#include "support/every_space.hpp"

namespace {

using Kokkos::dynamic_extent;
using Kokkos::full_extent;

TEST(Mdspan, LayoutsPlaceElementsAsTheStandardSays) {
  using Shape = Kokkos::extents<int, dynamic_extent, 3, dynamic_extent>;
  constexpr Shape shape(2, 5);
  static_assert(Shape::rank() == 3 && Shape::rank_dynamic() == 2 && shape.extent(2) == 5);
  static_assert(Kokkos::layout_left::mapping<Shape>(shape)(1, 2, 3) == 1 + 2 * 2 + 3 * 6);
  static_assert(Kokkos::layout_right::mapping<Shape>(shape)(1, 2, 3) == 15 + 2 * 5 + 3);
  static_assert(Kokkos::layout_right_padded<4>::mapping<Shape>(shape).stride(0) == 24);
  static_assert(Kokkos::layout_left_padded<4>::mapping<Shape>(shape).required_span_size() == 58);

  int data[30] = {};
  const Kokkos::mdspan span(data, 2, 3, 5);
  span(1, 0, 2) = 7;
  EXPECT_EQ(data[17], 7);
  const Kokkos::mdspan<const int, Kokkos::dims<3>, Kokkos::layout_stride> strided = span;
  EXPECT_EQ((strided[std::array{1, 0, 2}]), 7);
  EXPECT_TRUE(strided.is_exhaustive());

  const auto rows = Kokkos::submdspan(span, 1, std::pair(0, 2), full_extent);
  static_assert(std::is_same_v<decltype(rows)::layout_type, Kokkos::layout_right>);
  EXPECT_EQ(rows(0, 2), 7);
  EXPECT_EQ(Kokkos::submdspan(span, 1, 0, std::array{2, 4})(granum::detail::Constant<0>()), 7);
  static_assert(decltype(Kokkos::mdspan(data))::static_extent(0) == 30);
  const auto every_other = Kokkos::submdspan(span, 1, 0, Kokkos::strided_slice{0, 5, 2});
  EXPECT_EQ(std::pair(every_other.extent(0), every_other[1]), std::pair(3UL, 7));
}

template <class Layout>
constexpr bool is_left_padded = false;
template <std::size_t Padding>
constexpr bool is_left_padded<Kokkos::layout_left_padded<Padding>> = true;

TEST(Mdspan, LayoutsAreClassesWithTheirOwnNames) {
  static_assert(is_left_padded<Kokkos::layout_left_padded<4>> && !is_left_padded<Kokkos::layout_left>);
  EXPECT_EQ(Kokkos::Impl::TypeInfo<Kokkos::layout_left>::name(), "Kokkos::layout_left");
  EXPECT_EQ(Kokkos::Impl::TypeInfo<Kokkos::layout_right>::name(), "Kokkos::layout_right");
}

template <class Exec, class Layout>
void expect_mdspan_like_view() {
  const Kokkos::View<int** [5], Layout, Exec> view(Kokkos::view_alloc("view", Kokkos::AllowPadding), 70, 4);
  EXPECT_EQ(test::count_failures<Exec>(
                200,
                KOKKOS_LAMBDA(long seed) {
                  const int first = test::noise(seed) % 60, j = seed % 4, k = seed % 3;
                  const Kokkos::pair rows(first, first + 1 + k), columns(k, 5);
                  const auto by_span = Kokkos::submdspan(view.to_mdspan(), rows, j, columns);
                  const auto by_view = Kokkos::subview(view, rows, j, columns);
                  const Kokkos::View<int**, Kokkos::LayoutStride, Exec> back(by_span);
                  return by_span.extent(0) == by_view.extent(0) && by_span.extent(1) == by_view.extent(1) &&
                         &by_span(k, 2) == &by_view(k, 2) && &back(k, 2) == &by_view(k, 2);
                }),
            0);
}

TEST(Mdspan, AtChecksEveryIndex) {
  int room[6] = {};
  const Kokkos::mdspan<int, Kokkos::Experimental::dims<2, short>> grid(room, 2, 3);
  EXPECT_EQ(&grid.at(1, 2), room + 5);
  EXPECT_EQ(&grid.at(std::array{1, 0}), room + 3);
  EXPECT_THROW(grid.at(0, 3), std::out_of_range);
  EXPECT_THROW(grid.at(1 << 16, 0), std::out_of_range);
  EXPECT_THROW(grid.at(std::array{-1, 0}), std::out_of_range);
}

// A class whose layout differs between host and device misplaces whatever a kernel captures after it.
TEST_EVERY_SPACE(Mdspan, AKernelSeesEachOfSeveral) {
  const Kokkos::View<int*, Exec> room("room", 100);
  int* const data = room.data();
  const Kokkos::mdspan<int, Kokkos::extents<int>> scalar(data + 1);
  const Kokkos::mdspan<int, Kokkos::extents<int, 2>> fixed(data + 2);
  const Kokkos::mdspan<int, Kokkos::dextents<int, 1>> line(data + 3, 7);
  const Kokkos::mdspan<int, Kokkos::dextents<short, 3>, Kokkos::layout_left> box(data + 4, 2, 3, 5);
  const auto face = Kokkos::submdspan(box, 1, full_extent, full_extent);
  const Kokkos::strided_slice slice{std::integral_constant<int, 1>(), 6, 2};
  const int last = 42;
  EXPECT_EQ(test::count_failures<Exec>(
                1,
                KOKKOS_LAMBDA(long) {
                  return &scalar() == data + 1 && &fixed(1) == data + 3 && line.extent(0) == 7 &&
                         &box(1, 2, 4) == data + 33 && &face(2, 4) == data + 33 && slice.stride == 2 && last == 42;
                }),
            0);
}

TEST_EVERY_SPACE(Mdspan, AViewIsMadeFromItsMapping) {
  using Matrix = Kokkos::View<int* [3], Kokkos::LayoutLeft, Exec>;
  const typename Matrix::mapping_type padded(typename Matrix::extents_type(5), 8);
  const Matrix owner("owner", padded);
  EXPECT_EQ(owner.stride(1), 8);
  EXPECT_TRUE(owner.extents() == padded.extents());
  EXPECT_TRUE(Matrix(owner.data(), owner.mapping()).mapping() == padded);
}

TEST_EVERY_SPACE(Mdspan, ConvertsToAndFromViews) {
  expect_mdspan_like_view<Exec, Kokkos::LayoutLeft>();
  expect_mdspan_like_view<Exec, Kokkos::LayoutRight>();
}

}  // namespace

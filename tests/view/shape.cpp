// Extents, strides, spans and indexing, and the types that go with them.
#include "support/every_space.hpp"

namespace {

using Kokkos::ALL;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;
using Kokkos::LayoutStride;
using Kokkos::View;
using Host = Kokkos::HostSpace;
using Range = Kokkos::pair<int, int>;
using test::mentions;

using Mixed = View<const int** [3][2], LayoutLeft, Host, Kokkos::MemoryUnmanaged>;
static_assert(View<int[][3]>::rank_dynamic == 1 && View<int[][3]>::static_extent(1) == 3);
static_assert(Mixed::rank == 4 && Mixed::rank() == 4 && Mixed::rank_dynamic() == 2);
static_assert(Mixed::static_extent(1) == 0 && Mixed::static_extent(2) == 3 && Mixed::static_extent(3) == 2);
static_assert(std::is_same_v<Mixed::non_const_data_type, int** [3][2]>);
static_assert(std::is_same_v<Mixed::HostMirror::value_type, int>);
static_assert(std::is_trivially_copyable_v<Mixed>);
static_assert(Kokkos::is_view_v<const Mixed> && !Kokkos::is_view_v<int>);

static_assert(std::is_convertible_v<View<int*>, View<const int*>> &&
              !std::is_constructible_v<View<int*>, View<const int*>>);
static_assert(std::is_convertible_v<View<int*, LayoutLeft>, View<int*, LayoutRight>>);
static_assert(!std::is_constructible_v<View<int**, LayoutLeft>, View<int**, LayoutRight>>);
static_assert(!std::is_constructible_v<View<int**>, View<int*>> &&
              !std::is_constructible_v<View<int[2]>, View<int[3]>>);
static_assert(Kokkos::is_always_assignable_v<View<int*>, View<int[3]>> &&
              !Kokkos::is_always_assignable_v<View<int[3]>, View<int*>>);

template <class Parent, class Data, class Layout, class... Slices>
constexpr bool slices_to = std::is_same_v<Kokkos::Subview<Parent, Slices...>,
                                          View<Data, Layout, typename Parent::device_type, Kokkos::MemoryTraits<>>>;
using All = decltype(ALL);
static_assert(slices_to<View<int****, LayoutLeft>, int***, LayoutLeft, Range, All, Range, int>);
static_assert(slices_to<View<int****, LayoutLeft>, int***, LayoutStride, All, Range, All, int>);
static_assert(slices_to<View<int****, LayoutLeft>, int*, LayoutStride, int, All, int, int>);
static_assert(slices_to<View<int****, LayoutRight>, int**, LayoutRight, Range, int, int, Range>);
static_assert(slices_to<View<int****, LayoutRight>, int***, LayoutStride, int, Range, All, Range>);
static_assert(slices_to<View<int* [5][6], LayoutRight>, int[5][6], LayoutRight, int, All, All>);
static_assert(slices_to<View<int* [5][6], LayoutRight>, int* [5], LayoutStride, All, All, int>);
static_assert(slices_to<View<int* [5][6], LayoutRight>, int**, LayoutRight, int, All, Range>);

// An element type may still be incomplete where its View is declared.
struct Node {
  View<Node*, Host> children;
};
static_assert(sizeof(Node) > 0);

TEST_EVERY_SPACE(View, IndicesFollowTheLayout) {
  const View<int** [3], LayoutLeft, Exec> left("left", 4, 5);
  const View<int***, LayoutRight, Exec> right("right", 4, 5, 3);
  const View<int***, LayoutStride, Exec> strided("strided", LayoutStride(4, 2, 5, 30, 3, 9));
  EXPECT_EQ(test::count_failures<Exec>(
                60,
                KOKKOS_LAMBDA(long n) {
                  const long i = n % 4;
                  const auto j = static_cast<short>(n / 4 % 5);
                  const auto k = static_cast<unsigned>(n / 20);
                  return &left(i, j, k) == left.data() + n && &right(i, j, k) == right.data() + i * 15 + j * 3L + k &&
                         &strided(i, j, k) == strided.data() + i * 2 + j * 30L + k * 9L &&
                         &left.access(i, j, k, 0, 0) == &left(i, j, k) && left(i, j, k) == 0;
                }),
            0);
}

TEST_EVERY_SPACE(View, RanksZeroAndEight) {
  const View<double, Exec> scalar("scalar");
  const View<char***** [2][1][2], LayoutLeft, Exec> deep("deep", 2, 1, 2, 1, 3);
  EXPECT_EQ(scalar.size(), 1U);
  EXPECT_EQ(deep.size(), 48U);
  EXPECT_EQ(test::count_failures<Exec>(
                1, KOKKOS_LAMBDA(long) { return scalar() == 0 && &deep(1, 0, 1, 0, 2, 1, 0, 1) == deep.data() + 47; }),
            0);
}

TEST_EVERY_SPACE(View, SpansOfOddShapes) {
  const View<int**, LayoutStride, Exec> overlapping("overlapping", LayoutStride(10, 4, 5, 3));
  EXPECT_EQ(overlapping.span(), 49U);
  EXPECT_EQ((View<int, LayoutStride, Exec>("point").span()), 1U);

  const View<int**, LayoutRight, Exec> matrix("matrix", 4, 15);
  const auto past_the_end = Kokkos::subview(matrix, Range(4, 4), ALL);
  const View<int**, LayoutRight, Exec> padded(Kokkos::view_alloc("padded", Kokkos::AllowPadding), 0, 15);
  EXPECT_EQ(past_the_end.span(), 0U);
  EXPECT_EQ(padded.span(), 0U);
  Kokkos::deep_copy(past_the_end, padded);
  Kokkos::deep_copy(past_the_end, 7);
  EXPECT_EQ(test::count_failures<Exec>(
                60, KOKKOS_LAMBDA(long n) { return matrix.data()[n] == 0; }),
            0);
}

TEST_EVERY_SPACE(View, PaddingAlignsRowsAndSurvivesMirroring) {
  const View<double***, LayoutLeft, Exec> padded(Kokkos::view_alloc("padded", Kokkos::AllowPadding), 101, 3, 2);
  EXPECT_EQ(padded.stride(1), 104U);
  EXPECT_EQ(padded.stride(2), 312U);
  EXPECT_FALSE(padded.span_is_contiguous());
  EXPECT_EQ(Kokkos::create_mirror(padded).stride(2), 312U);
  EXPECT_EQ(test::on_host(padded)(100, 2, 1), 0);
}

TEST_EVERY_SPACE(View, SubviewsShareElements) {
  const View<int****, Exec> parent("parent", 4, 5, 6, 7);
  const auto part = Kokkos::subview(parent, std::pair(1, 3), 2, ALL(), Range(3, 7));
  EXPECT_EQ(part.label(), "parent");
  EXPECT_EQ(parent.use_count(), 2);
  EXPECT_EQ(part.size(), 48U);
  EXPECT_EQ(test::count_failures<Exec>(
                48,
                KOKKOS_LAMBDA(long n) {
                  const long i = n % 2, j = n / 2 % 6, k = n / 12;
                  const auto line = Kokkos::subview(part, i, ALL, k);
                  const View<const int**, LayoutStride, Exec> plane(parent, i + 1, 2, ALL, ALL);
                  return &part(i, j, k) == &parent(i + 1, 2, j, k + 3) && &line[j] == &part(i, j, k) &&
                         &plane(j, k + 3) == &line(j);
                }),
            0);
}

TEST(View, ConversionsKeepExtentsAndStrides) {
  const View<int**, LayoutRight, Host> matrix("matrix", 4, 6);
  const View<int**, LayoutStride, Host> strided = Kokkos::subview(matrix, ALL, Range(1, 4));
  const View<const int* [3], LayoutRight, Host> fixed = strided;
  EXPECT_EQ(&fixed(3, 2), &matrix(3, 3));
  EXPECT_TRUE(Kokkos::is_assignable(fixed, strided));
  EXPECT_FALSE(Kokkos::is_assignable(fixed, matrix));
  EXPECT_FALSE(Kokkos::is_assignable(View<int**, LayoutLeft, Host>(), strided));
  EXPECT_TRUE(matrix == decltype(matrix)::const_type(matrix));
  EXPECT_TRUE(matrix != fixed);
  const View<int**, LayoutRight, Kokkos::AnonymousSpace> anywhere = matrix;
  EXPECT_EQ(anywhere.data(), matrix.data());
}

TEST(View, WrapsTheCallersMemory) {
  char text[] = "abcdef";
  EXPECT_EQ((View<char* [3], Host>(text, 2)(1, 0)), 'd');
  EXPECT_EQ((View<const char*, Host>(Kokkos::view_wrap(&text[1]), 2)(1)), 'c');
  EXPECT_EQ((View<char*, Host>("label", 2).label()), "label");
  EXPECT_EQ((View<int* [3], Host>::required_allocation_size(5)), 60U);
  const int order[] = {1, 0};
  const int extents[] = {2, 3};
  EXPECT_EQ((View<char**, LayoutStride, Host>(text, LayoutStride::order_dimensions(2, order, extents))(1, 1)), 'e');
}

TEST_EVERY_SPACE(View, AtomicTraitLosesNoUpdate) {
  const View<long*, Exec> counts("counts", 3);
  const View<long*, Exec, Kokkos::MemoryTraits<Kokkos::Atomic | Kokkos::Unmanaged>> atomic = counts;
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, 30000), KOKKOS_LAMBDA(int i) {
        atomic(0) += i;
        atomic(1)++;
        atomic(2) |= 1L << (i % 40);
      });
  const auto host = test::on_host(counts);
  EXPECT_EQ(host(0), 29999L * 15000);
  EXPECT_EQ(host(1), 30000);
  EXPECT_EQ(host(2), (1L << 40) - 1);
}

TEST(View, AnyNullPointerWrapsNothing) {
  EXPECT_EQ((View<int**, Host>(0, 0, 7).extent(1)), 7U);  // NOLINT(modernize-use-nullptr): older programs write it so
  EXPECT_EQ((View<int*, Host>(nullptr, 0).data()), nullptr);
}

TEST_EVERY_SPACE(View, BadExtentsAreNamed) {
  using Matrix = View<double**, Exec>;
  EXPECT_THAT(test::thrown_by([] { return Matrix("negative", 3, -1); }), mentions("\"negative\"", "extent 1 is -1"));
  EXPECT_THAT(test::thrown_by([] { return Matrix("vast", 1L << 32, 1L << 32); }),
              mentions("\"vast\"", "4294967296 x 4294967296"));
  EXPECT_THAT(test::thrown_by([] { return Matrix("greedy", 1L << 28, 1L << 28); }),
              mentions("out of memory", "\"greedy\"", "576460752303423488 bytes"));
  EXPECT_EQ(Matrix("empty", 1L << 62, 0).span(), 0U);
  EXPECT_EQ(test::on_host(Matrix("after", 2, 2))(1, 1), 0);
}

TEST(ViewDeathTest, ShapesThatContradictTheTypeStop) {
  using Fixed = View<int* [3], LayoutRight, Host>;
  const View<int**, LayoutRight, Host> wide("wide", 2, 4);
  EXPECT_DEATH(Fixed("fixed", 2, 4), "\"fixed\": extent 1 is 4 but the View's type fixes it at 3");
  EXPECT_DEATH(Fixed{wide}, "\"wide\": extent 1 is 4");
  EXPECT_DEATH((View<int*, LayoutRight, Host>(Kokkos::subview(wide, ALL, 0))), "\"wide\": its strides do not fit");
}

#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
template <class Exec>
void write_past_the_end() {
  const View<int**, Exec> grid("grid", 2, 3);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec>(0, 1), KOKKOS_LAMBDA(int) { grid(1, 3) = 1; });
  Kokkos::fence();
}

TEST_EVERY_SPACE(ViewDeathTest, IndicesAreChecked) {
  EXPECT_DEATH(test::die_of(write_past_the_end<Exec>), "\"grid\": index .*3.* is outside its extent");
  EXPECT_DEATH(Kokkos::subview(View<int*, Exec>("line", 4), Range(2, 5)), "\"line\": \\[2, 5\\) in dimension 0");
}
#endif

TEST(View, NamesWhatGenericCodeAsksFor) {
  static_assert(std::is_same_v<Kokkos::View<int, Kokkos::DefaultHostExecutionSpace>::host_mirror_space, Host>);
  const auto common = Kokkos::common_view_alloc_prop(Kokkos::View<int>(), Kokkos::View<const float*>());
  static_assert(std::is_same_v<decltype(common)::value_type, float>);
  EXPECT_EQ((Kokkos::View<float*, Host>(Kokkos::view_alloc("sum", common), 3).label()), "sum");
  EXPECT_EQ((Kokkos::View<int**, Kokkos::LayoutRight, Host>("dense", 3, 7).layout().stride), 7);
}

}  // namespace

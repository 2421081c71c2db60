// The macros that describe the configuration or choose a side, and the private type utilities.
#include <Kokkos_TypeInfo.hpp>

#include <support/every_space.hpp>

namespace {

namespace Impl = Kokkos::Impl;

using Mixed = Impl::concat_type_list_t<Impl::type_list<int>, Impl::type_list<>, Impl::type_list<float, char>>;
static_assert(std::is_same_v<Mixed, Impl::type_list<int, float, char>> && Impl::type_list_size_v<Mixed> == 3);
static_assert(std::is_same_v<Impl::filter_type_list_t<std::is_integral, Mixed>, Impl::type_list<int, char>>);
static_assert(std::is_same_v<Impl::filter_type_list_t<std::is_integral, Mixed, false>, Impl::type_list<float>>);
static_assert(Impl::type_list_any_v<std::is_floating_point, Mixed> && !Impl::type_list_any_v<std::is_void, Mixed>);
static_assert(Impl::type_list_contains_v<char, Mixed> && !Impl::type_list_contains_v<long, Mixed>);

static_assert(Impl::TypeInfo<double>::name() == "double" && Impl::TypeInfo<Kokkos::Timer>::name() == "Kokkos::Timer");

#ifdef KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_OPENMP
static_assert(std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::OpenMP>);
#elif defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_THREADS)
static_assert(std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::Threads>);
#elif defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_SERIAL)
static_assert(std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::Serial>);
#elif defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA) || defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_HIP) || \
    defined(KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CHECKED)
static_assert(test::on_gpu<Kokkos::DefaultExecutionSpace>);
#else
#error "No macro names the default execution space"
#endif

// Its comma appears only after the argument has been passed.
#define GRANUM_TEST_SECOND(value) Kokkos::pair<int, int>(0, value).second

KOKKOS_FUNCTION int mark_side() {
  int marks = 0;
  KOKKOS_IF_ON_HOST(marks += 1;)
  KOKKOS_IF_ON_HOST(marks += GRANUM_TEST_SECOND(2);)
  KOKKOS_IF_ON_HOST((const int one = 1, three = 3; marks += one + three;))
  KOKKOS_IF_ON_HOST()
  KOKKOS_IF_ON_DEVICE(marks -= 1;)
  KOKKOS_IF_ON_DEVICE((KOKKOS_IF_ON_DEVICE(marks -= 2;) marks -= 4);)
  return marks;
}

TEST_EVERY_SPACE(IfOnHost, TakesCodeWithOrWithoutParentheses) {
  const int expected = test::on_gpu<Exec> ? -7 : 7;
  const auto holds = KOKKOS_LAMBDA(long) { return mark_side() == expected; };
  EXPECT_EQ(test::count_failures<Exec>(1, holds), 0);
}

}  // namespace

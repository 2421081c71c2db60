// resize and realloc: what they keep, what they initialize, and what they cost.
#include "support/kernel_log.hpp"

namespace {

using Kokkos::View;
using Kokkos::WithoutInitializing;
using test::KernelLog;

TEST_EVERY_SPACE(Resize, WithoutInitializingIsOneCopyAndNoFill) {
  View<int**, Exec> view("view", 30, 4);
  Kokkos::deep_copy(view, 7);
  {
    const KernelLog log;
    Kokkos::resize(WithoutInitializing, view, 50, 3);
    EXPECT_EQ(log.copies, 1);
    EXPECT_THAT(log.kernels, testing::IsEmpty());
  }
  {
    const KernelLog log;
    Kokkos::resize(Kokkos::view_alloc(Exec(), WithoutInitializing), view, 60, 3);
    EXPECT_THAT(log.fences, testing::IsEmpty());
  }
  EXPECT_EQ(view.label(), "view");
  EXPECT_EQ(view.extent(0), 60U);
  EXPECT_EQ(test::count_failures<Exec>(
                90, KOKKOS_LAMBDA(long n) { return view(n % 30, n / 30) == 7; }),
            0);
}

struct Defaulted {
  int value = 42;
};

TEST_EVERY_SPACE(Resize, TheNewPartIsConstructed) {
  View<Defaulted**, Exec> view("view", 3, 4);
  Kokkos::deep_copy(view, Defaulted{1});
  Kokkos::resize(Exec(), view, 5, 6);
  EXPECT_EQ(test::count_failures<Exec>(
                30, KOKKOS_LAMBDA(long n) { return view(n % 5, n / 5).value == (n % 5 < 3 && n / 5 < 4 ? 1 : 42); }),
            0);
}

struct Counting {
  static inline int made = 0;
  Counting() { ++made; }
};

TEST(Resize, OnlyTheNewPartIsConstructed) {
  View<Counting**, Kokkos::HostSpace> view("view", 3, 4);
  Counting::made = 0;
  Kokkos::resize(view, 5, 6);
  EXPECT_EQ(Counting::made, 5 * 6 - 3 * 4);
}

TEST(Resize, WithoutInitializingConstructsWhatItKeeps) {
  View<std::string*, Kokkos::HostSpace> names("names", 1);
  names(0).assign(40, 'x');
  Kokkos::resize(WithoutInitializing, names, 4);
  EXPECT_EQ(names(0), std::string(40, 'x'));
  std::destroy_at(&names(0));
}

TEST_EVERY_SPACE(Resize, TheSameSizeDoesNothingAndAFailureChangesNothing) {
  View<int* [2], Exec> view("view", 3);
  Kokkos::deep_copy(view, 7);
  const int* const data = view.data();
  {
    const KernelLog log;
    Kokkos::resize(view, 3);
    Kokkos::resize(view, 3, 2);
    EXPECT_EQ(log.copies + log.kernels.size() + log.fences.size(), 0U);
  }
  EXPECT_THAT(test::thrown_by([&] { Kokkos::resize(view, 1L << 55); }), test::mentions("out of memory", "\"view\""));
  EXPECT_THAT(test::thrown_by([&] { Kokkos::resize(view, -4); }), test::mentions("\"view\"", "-4"));
  EXPECT_THAT(test::thrown_by([&] { Kokkos::realloc(view, -4); }), test::mentions("\"view\"", "-4"));
  EXPECT_EQ(view.data(), data);
  EXPECT_EQ(test::on_host(view)(2, 1), 7);
}

TEST_EVERY_SPACE(Resize, FromAndToNothing) {
  View<int**, Exec> view;
  Kokkos::resize(view, 2, 0);
  Kokkos::resize(view, 2, 3);
  EXPECT_EQ(test::on_host(view)(1, 2), 0);
  Kokkos::resize(view, 0, 3);
  EXPECT_EQ(view.size(), 0U);
}

TEST_EVERY_SPACE(Realloc, InitializesEvenAtTheSameSize) {
  View<int* [3], Exec> view;
  Kokkos::realloc(view, 4, KOKKOS_IMPL_CTOR_DEFAULT_ARG, KOKKOS_IMPL_CTOR_DEFAULT_ARG);
  ASSERT_TRUE(view.is_allocated());
  Kokkos::deep_copy(view, 7);
  Kokkos::realloc(WithoutInitializing, view, 4);
  EXPECT_EQ(test::on_host(view)(3, 2), 7);
  Kokkos::realloc(view, 4);
  EXPECT_EQ(test::on_host(view)(3, 2), 0);
}

TEST_EVERY_SPACE(Realloc, ReleasesFirst) {
  View<int*, Exec> view("view", 4);
  static std::string events;
  events.clear();
  namespace Hooks = Kokkos::Tools::Experimental;
  const KernelLog log;
  Hooks::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
    events.append("+").append(label);
  });
  Hooks::set_deallocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
    events.append("-").append(label);
  });
  Kokkos::realloc(Exec(), view, 9);
  EXPECT_EQ(events, "-view+view");
}

TEST_EVERY_SPACE(Resize, AnUnallocatedViewHasNoSizeWhateverItsExtents) {
  const Kokkos::View<double[2][3], Exec> fixed;
  EXPECT_EQ(fixed.size(), 0U);
  EXPECT_EQ(fixed.span(), 6U);
  EXPECT_TRUE(fixed.empty() && fixed.span_is_contiguous());
  EXPECT_EQ((Kokkos::View<double, Exec>().size()), 0U);
}

TEST(Resize, ReallocToTheSameExtentsResetsClassElementsInPlace) {
  Kokkos::View<std::string*, Kokkos::HostSpace> words("words", 3);
  const auto copy = words;
  words(1) = "a string too long to be stored inline";
  Kokkos::realloc(words, 3);
  EXPECT_EQ(copy.data(), words.data());
  EXPECT_EQ(copy(1), "");
}

}  // namespace

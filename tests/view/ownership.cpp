// Use counts, and the construction and destruction of elements.
#include "support/every_space.hpp"

namespace {

using Kokkos::View;
using Host = Kokkos::HostSpace;

TEST_EVERY_SPACE(Ownership, CopiesShareAndMovesTransfer) {
  View<int*, Exec> first("first", 3);
  Kokkos::deep_copy(first, 5);
  {
    const View<const int*, Exec> second = first;
    const View<int*, Exec, Kokkos::MemoryUnmanaged> unmanaged = first;
    EXPECT_EQ(second.use_count(), 2);
    EXPECT_EQ(unmanaged.use_count(), 0);
  }
  View<int*, Exec>& alias = first;
  first = alias;
  first = std::move(alias);
  EXPECT_EQ(first.use_count(), 1);
  View<int*, Exec> moved = std::move(first);
  EXPECT_EQ(moved.use_count(), 1);
  EXPECT_EQ(test::on_host(moved)(2), 5);
  moved.assign_data(nullptr);
  EXPECT_EQ(moved.use_count(), 0);
  EXPECT_FALSE(moved.is_allocated());
}

TEST_EVERY_SPACE(Ownership, KernelsLeaveTheCountAlone) {
  const View<int*, Exec> view("view", 100);
  const View<int*, Exec> seen("seen", 100);
  const auto body = KOKKOS_LAMBDA(int i) {
    const View<const int*, Exec> copy = view;
    seen(i) = copy.use_count();
  };
  const int before = view.use_count();
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, 100), body);
  const auto host = test::on_host(seen);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(host(i), test::on_gpu<Exec> ? 0 : before);
  EXPECT_EQ(view.use_count(), before);
}

struct Mortal {
  KOKKOS_FUNCTION Mortal() {}  // NOLINT(modernize-use-equals-default): it must not be trivial
  Mortal(const Mortal&) = default;
  Mortal& operator=(const Mortal&) = default;
  KOKKOS_FUNCTION ~Mortal() {
    if (deaths != nullptr) Kokkos::atomic_inc(deaths);
  }
  int value = 42;
  int* deaths = nullptr;
};

TEST_EVERY_SPACE(Ownership, ElementsAreConstructedAndDestroyedOnce) {
  const View<int, Exec> deaths("deaths");
  constexpr int count = 20000;
  {
    const View<Mortal*, Exec> mortals("mortals", count);
    EXPECT_EQ(test::count_failures<Exec>(
                  count,
                  KOKKOS_LAMBDA(long i) {
                    mortals(i).deaths = deaths.data();
                    return mortals(i).value == 42;
                  }),
              0);
    const View<Mortal*, Exec> raw(Kokkos::view_alloc("raw", Kokkos::WithoutInitializing), count);
    Kokkos::deep_copy(raw, mortals);
  }
  EXPECT_EQ(test::value_of(deaths), count);
}

TEST_EVERY_SPACE(Ownership, OveralignedElementsAreAligned) {
  struct alignas(1024) Wide {
    char byte;
  };
  for (const int count : {1, 3, 200, 5000})
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(View<Wide*, Exec>("wide", count).data()) % 1024, 0U);
}

TEST_EVERY_SPACE(Ownership, ViewsOfViewsKeepTheirCounts) {
  using Inner = View<int*, Exec>;
  const Inner inner("inner", 4);
  const auto exercise = [&](const auto&... option) {
    constexpr int count = 10000;
    View<Inner*, Host> outer(Kokkos::view_alloc("outer", option...), count);
    Kokkos::deep_copy(outer, inner);
    EXPECT_EQ(inner.use_count(), 1 + count);
    outer(0) = Inner("own", 2);
    Kokkos::resize(Kokkos::view_alloc(option...), outer, 2 * count);
    EXPECT_EQ(inner.use_count(), count);
    EXPECT_EQ(outer(0).use_count(), 1);
    EXPECT_FALSE(outer(count).is_allocated());
    Kokkos::resize(Kokkos::view_alloc(option...), outer, 3);
    EXPECT_EQ(inner.use_count(), 3);
  };
  exercise();
  exercise(Kokkos::SequentialHostInit);
  EXPECT_EQ(inner.use_count(), 1);
}

TEST_EVERY_SPACE(Ownership, ACopyIntoRawMemoryIsShallow) {
  using Inner = View<int*, Exec>;
  const View<Inner*, Host> outer("outer", 2), constructed("constructed", 2);
  outer(1) = Inner("inner", 4);
  std::vector<long> garbage(2 * sizeof(Inner), -1);
  const View<Inner*, Host> raw(reinterpret_cast<Inner*>(garbage.data()), 2);
  Kokkos::deep_copy(raw, outer);
  EXPECT_EQ(raw(1).data(), outer(1).data());
  EXPECT_EQ(outer(1).use_count(), 1);
  Kokkos::deep_copy(constructed, outer);
  EXPECT_EQ(outer(1).use_count(), 2);
}

struct Link {
  View<Link, Host> next;
  int value = 0;
};

TEST(Ownership, AViewMayBeAssignedFromWhatItOwns) {
  View<Link, Host> head("head");
  head().next = View<Link, Host>("tail");
  head().next().value = 7;
  head = head().next;
  EXPECT_EQ(head.label(), "tail");
  EXPECT_EQ(head().value, 7);
}

TEST(Ownership, HostKernelsMayMakeCopyAndDropViews) {
  using Exec = Kokkos::DefaultHostExecutionSpace;
  const View<View<int*, Host>*, Host> outer("outer", 16);
  Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, 16), [=](int i) {
    const View<int*, Host> made("made", 100000);
    const View<int*, Host> other("other", 100000);
    Kokkos::deep_copy(other, i);
    Kokkos::deep_copy(Kokkos::Serial(), made, other);
    outer(i) = made;
  });
  for (int i = 0; i < 16; ++i) {
    EXPECT_EQ(outer(i).use_count(), 1);
    EXPECT_EQ(outer(i)(99999), i);
  }
}

}  // namespace

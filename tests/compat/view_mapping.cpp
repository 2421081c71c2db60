// A View's internals, as EKAT and pykokkos-base use them.
#include "support/every_space.hpp"

namespace {

using Writable = Kokkos::ViewTraits<float*>;
using Readable = Kokkos::ViewTraits<const float*, Kokkos::MemoryUnmanaged>;
static_assert(Kokkos::Impl::ViewMapping<Readable, Writable, void>::is_assignable);
static_assert(!Kokkos::Impl::ViewMapping<Writable, Readable, void>::is_assignable);

TEST_EVERY_SPACE(ViewMapping, TheHostFindsElementsAndChangesAStride) {
  const Kokkos::View<int****, Kokkos::LayoutRight, Exec> whole("whole", 2, 3, 4, 5);
  EXPECT_EQ(&whole.impl_map().reference(1, 2, 0, 3), whole.data() + 103);

  using Slab = Kokkos::View<int***, Kokkos::LayoutRight, Exec>;
  auto map = Slab(whole.data() + whole.impl_map().m_impl_offset(0, 1, 0, 0), 2, 4, 5).impl_map();
  map.m_impl_offset.m_stride = whole.impl_map().stride_0();
  const Slab slab(whole.impl_track(), map);
  EXPECT_EQ(&slab.impl_map().reference(1, 2, 3), &whole.impl_map().reference(1, 1, 2, 3));
  EXPECT_EQ(whole.use_count(), 2);
}

// pykokkos-base registers a Python class for each.
TEST(ViewMapping, AtomicReferencesDifferByRankAndLayoutAndStillMix) {
  using Atomic = Kokkos::MemoryTraits<Kokkos::Atomic>;
  const Kokkos::View<int*, Kokkos::LayoutLeft, Kokkos::HostSpace, Atomic> left("left", 1);
  const Kokkos::View<int*, Kokkos::LayoutRight, Kokkos::HostSpace, Atomic> right("right", 1);
  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace, Atomic> grid("grid", 1, 1);
  static_assert(!std::is_same_v<decltype(left(0)), decltype(right(0))>);
  static_assert(!std::is_same_v<decltype(grid(0, 0)), decltype(right(0))>);
  left(0) = right(0) = 3;
  grid(0, 0) = left(0);
  const decltype(grid)::accessor_type::reference element = grid(0, 0);
  element = element + right(0);
  EXPECT_EQ(grid(0, 0) + left(0), 9);
}

TEST(ViewMapping, AnAtomicReferenceIsMadeFromAPointer) {
  int count = 2;
  using Counter = Kokkos::View<int*, Kokkos::MemoryTraits<Kokkos::Atomic>>::reference_type;
  Counter{&count, Kokkos::Impl::AtomicViewConstTag{}}.inc();
  EXPECT_EQ(count, 3);
}

}  // namespace

// Transfers in a program with one thread, which other threads may help with.
#include <Kokkos_Core.hpp>

#include <numeric>

#include "child.hpp"

namespace {

TEST(OneThread, LargeTransfersArriveWhole) {
  if (Kokkos::DefaultExecutionSpace::impl_on_gpu && Kokkos::num_devices() == 0) GTEST_SKIP() << "there is no GPU";
  test::expect_silence([] {
    const Kokkos::ScopeGuard guard(Kokkos::InitializationSettings().set_num_threads(1));
    for (const int size : {262'144, 300'001, 9'000'003, 700'000}) {
      std::vector<int> sent(size + 1), received(size + 2, -1);
      std::iota(sent.begin(), sent.end(), size);
      using Wrapped = Kokkos::View<int*, Kokkos::HostSpace>;
      const Kokkos::View<int*> values("values", size);
      Kokkos::deep_copy(Kokkos::DefaultExecutionSpace(), values, Wrapped(sent.data() + 1, size));
      Kokkos::deep_copy(Wrapped(received.data() + 1, size), values);
      EXPECT_TRUE(std::equal(sent.begin() + 1, sent.end(), received.begin() + 1));
      EXPECT_EQ(received.front(), -1);
      EXPECT_EQ(received.back(), -1);
    }
  });
}

}  // namespace

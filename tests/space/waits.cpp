// Whom each operation waits for. The expectations are what Kokkos 5.0.2 does on an H100.
#include <Kokkos_Graph.hpp>
#include <Kokkos_Random.hpp>
#include <granum/copy.hpp>

#include <atomic>
#include <functional>
#include <optional>
#include <thread>

#include "support/busy.hpp"
#include "support/team_shapes.hpp"
#include "support/vendor.hpp"

namespace {

using Kokkos::view_alloc;
using Kokkos::WithoutInitializing;
using HostInts = Kokkos::View<int*, Kokkos::HostSpace>;

TEST(Waits, FreeingAHostViewWaitsForOtherThreadsKernels) {
  HostInts view("view", 10);
  std::atomic<int> stage = 0;
  const std::jthread other([&] {
    Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 1), [&](int) {
      stage = 1;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      stage = 2;
    });
  });
  while (stage == 0) std::this_thread::yield();
  view = {};
  EXPECT_EQ(stage, 2);
}

#ifdef GRANUM_HAS_GPU

using Gpu = Kokkos::DefaultExecutionSpace;
using GpuInts = Kokkos::View<int*>;
using PinnedInts = Kokkos::View<int*, Kokkos::SharedHostPinnedSpace>;
using SharedInts = Kokkos::View<int*, Kokkos::SharedSpace>;

enum Awaited : unsigned { nobody = 0, own = 1, default_instance = 2, other = 4, everybody = 7, own_or_not = 8 };

struct Work {
  KOKKOS_FUNCTION void operator()(const test::Member<Gpu>&) const {}
  KOKKOS_FUNCTION void operator()(int, long& sum) const { ++sum; }
  KOKKOS_FUNCTION void operator()(int, long& sum, long& other_sum) const { ++sum, ++other_sum; }
};
struct Prefixes {
  KOKKOS_FUNCTION void operator()(int, long& sum, bool) const { ++sum; }
};

class GpuWaits : public testing::Test {
 protected:
  // `action` is given an instance that has done nothing yet. What it makes goes into `kept`, since freeing waits.
  void expect(const char* name, unsigned awaited, const std::function<void(const Gpu&)>& action,
              const std::function<void()>& prepare = {}) {
    // The first time loads the kernels, which may wait for anything.
    for (const Awaited busy_one : {nobody, own, default_instance, other}) {
      if (busy_one == own && awaited == own_or_not) continue;
      const auto parts = Kokkos::Experimental::partition_space(Gpu(), 1, 1);
      if (prepare) prepare();
      Kokkos::fence();
      const bool expected = (awaited & busy_one) != 0;
      busy_.start(busy_one == own ? parts[0] : busy_one == other ? parts[1] : Gpu(), expected || busy_one == nobody);
      action(parts[0]);
      const bool waited = busy_.was_awaited();
      EXPECT_TRUE(busy_one == nobody || waited == expected)
          << name << (waited ? " waits for " : " ignores ") << busy_one;
      kept_.clear();
    }
  }

  template <class T>
  void keep(const T& object) {
    kept_.push_back(std::make_shared<T>(object));
  }

  template <class V>
  void expect_freeing_to_wait(const char* name, int size) {
    V view;
    expect(
        name, everybody, [&](const Gpu&) { view = V(); }, [&] { view = V("view", size); });
  }

 private:
  test::Busy<Gpu> busy_;
  std::vector<std::shared_ptr<void>> kept_;
};

TEST_F(GpuWaits, Freeing) {
  for (const int size : {0, 1000}) {
    expect_freeing_to_wait<GpuInts>("device", size);
    expect_freeing_to_wait<HostInts>("host", size);
    expect_freeing_to_wait<PinnedInts>("pinned", size);
    expect_freeing_to_wait<SharedInts>("shared", size);
  }
  void* raw = nullptr;
  expect(
      "kokkos_free", everybody, [&](const Gpu&) { Kokkos::kokkos_free(raw); }, [&] { raw = Kokkos::kokkos_malloc(8); });
  Gpu instance;
  expect(
      "an instance", everybody, [&](const Gpu&) { instance = Gpu(); },
      [&] { instance = Kokkos::Experimental::partition_space(Gpu(), 1)[0]; });
  std::optional<Kokkos::Experimental::Graph<Gpu>> graph;
  expect(
      "a graph", default_instance, [&](const Gpu&) { graph.reset(); }, [&] { graph.emplace(); });
}

TEST_F(GpuWaits, Allocating) {
  for (const int size : {0, 1000, 2 << 20}) {
    expect("on an instance", nobody, [&](const Gpu& exec) { keep(GpuInts(view_alloc("view", exec), size)); });
    expect("device", default_instance, [&](const Gpu&) { keep(GpuInts("view", size)); });
    expect("raw", default_instance, [&](const Gpu&) { keep(GpuInts(view_alloc("view", WithoutInitializing), size)); });
  }
  expect("host", nobody, [&](const Gpu&) { keep(HostInts("view", 10)); });
  expect("pinned", nobody, [&](const Gpu&) { keep(PinnedInts("view", 10)); });
  expect("shared", everybody, [&](const Gpu& exec) { keep(SharedInts(view_alloc("view", exec), 10)); });
  expect("a pool", everybody, [&](const Gpu& exec) { keep(Kokkos::Random_XorShift64_Pool<>(exec, 5)); });
  expect("resize", everybody, [&](const Gpu&) {
    GpuInts empty;
    Kokkos::resize(empty, 10);
    keep(empty);
  });
}

TEST_F(GpuWaits, Kernels) {
  const Kokkos::View<long> first("first"), second("second");
  const auto range = [](const Gpu& exec, int n) { return Kokkos::RangePolicy<>(exec, 0, n); };
  long sum = 0;
  expect("to a View", nobody, [&](const Gpu& exec) { Kokkos::parallel_reduce(range(exec, 9000), Work(), first); });
  expect("to a scalar", own, [&](const Gpu& exec) { Kokkos::parallel_reduce(range(exec, 9000), Work(), sum); });
  expect("to two", own, [&](const Gpu& exec) { Kokkos::parallel_reduce(range(exec, 9000), Work(), first, second); });
  expect("growing scans and scratch", nobody, [&](const Gpu& exec) {
    for (const int n : {3000, 30000}) {
      Kokkos::parallel_scan(range(exec, n), Prefixes());
      Kokkos::parallel_for(Kokkos::TeamPolicy<>(exec, 4, 1).set_scratch_size(1, Kokkos::PerTeam(n)), Work());
    }
  });
}

TEST_F(GpuWaits, CopiesAndFills) {
  constexpr int n = 1 << 19;
  const GpuInts device("device", n), twin("twin", n);
  const HostInts host("host", n);
  const PinnedInts pinned("pinned", n);
  const Kokkos::View<Kokkos::Array<double, 3>*> triples("triples", 100);
  expect("fill", nobody, [&](const Gpu& exec) {
    for (int k = 0; k < 8; ++k) Kokkos::deep_copy(exec, triples, {1, 2, 3});
  });
  expect("within", nobody, [&](const Gpu& exec) { Kokkos::deep_copy(exec, twin, device); });
  expect("to pinned", nobody, [&](const Gpu& exec) { Kokkos::deep_copy(exec, pinned, device); });
  expect("upload", own_or_not, [&](const Gpu& exec) { Kokkos::deep_copy(exec, device, host); });
  expect("download", own, [&](const Gpu& exec) { Kokkos::deep_copy(exec, host, device); });
  expect("by the host", nobody,
         [&](const Gpu&) { Kokkos::deep_copy(Kokkos::DefaultHostExecutionSpace(), host, device); });
  expect("with no instance", everybody, [&](const Gpu&) { Kokkos::deep_copy(twin, device); });
}

#ifdef TEST_VENDOR
TEST(VendorWaits, AnUploadBehindABusyInstanceHoldsUpNoOther) {
  if (Kokkos::DefaultHostExecutionSpace().concurrency() == 1)
    GTEST_SKIP() << "one host thread leaves the upload to the runtime, which waits for the busy instance";
  const auto parts = Kokkos::Experimental::partition_space(Gpu(), 1, 1);
  const GpuInts first("first", 1 << 19), second("second", 1 << 19);
  const HostInts host("host", 1 << 19);
  Kokkos::deep_copy(host, 3);
  Kokkos::deep_copy(first, host);
  test::Busy<Gpu> busy;
  busy.start(parts[0], false);
  Kokkos::deep_copy(parts[0], first, host);
  Kokkos::deep_copy(parts[1], second, host);
  parts[1].fence();
  EXPECT_FALSE(busy.was_awaited());
  EXPECT_EQ(test::on_host(first)(5) + test::on_host(second)(5), 6);
}

struct Prints {
  KOKKOS_FUNCTION void operator()(int, int& count) const { Kokkos::printf("seen %d\n", ++count); }
};

TEST(VendorWaitsDeathTest, AKernelsPrintfHasArrivedWhenItsReductionReturns) {
  const auto reduce_and_end = [] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    int count = 0;
    Kokkos::parallel_reduce(1, Prints(), count);
    std::fflush(stdout);
    _exit(count);
  };
  EXPECT_EXIT(reduce_and_end(), testing::ExitedWithCode(1), "seen 1");
}
#endif
#endif

}  // namespace

// Captured work runs later, many times and beside other work. Checked replays a capture's launches as Cuda does.
#include <Kokkos_Graph.hpp>
#include <granum/copy.hpp>
#include <granum/resources.hpp>

#include <thread>

#include "support/team_shapes.hpp"
#include "support/vectors.hpp"
#include "support/vendor.hpp"

#ifdef GRANUM_HAS_GPU
namespace {

using Gpu = Kokkos::DefaultExecutionSpace;
using Longs = Kokkos::View<long*>;
using Triple = Kokkos::Array<double, 3>;

Gpu new_instance() { return Kokkos::Experimental::partition_space(Gpu(), 1)[0]; }

template <class Work>
auto captured(const Gpu& exec, const Work& work) {
  return Kokkos::Experimental::create_graph(exec, [&](const auto& root) { root.cuda_capture(exec, work); });
}

// A scan, a reduction and teams with level-1 scratch: all that needs working memory.
struct Sums {
  explicit Sums(int size) : in("in", size), prefixes("prefixes", size), copied("copied", size) {}

  KOKKOS_FUNCTION void operator()(int i, long& sum, bool final) const {
    sum += in(i);
    if (final) prefixes(i) = sum;
  }
  KOKKOS_FUNCTION void operator()(int i, long& sum) const { sum += in(i); }
  KOKKOS_FUNCTION void operator()(const test::Member<Gpu>& team) const {
    const int share = in.extent_int(0) / team.league_size();
    auto* const staged = static_cast<long*>(team.team_scratch(1).get_shmem(share * sizeof(long)));
    const int first = team.league_rank() * share;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, share), [&](int k) { staged[k] = in(first + k); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, share),
                         [&](int k) { copied(first + k) = staged[share - 1 - k]; });
  }

  void launch(const Gpu& exec) const {
    const Kokkos::RangePolicy<> range(exec, 0, in.size());
    Kokkos::parallel_scan(range, *this);
    Kokkos::parallel_reduce(range, *this, total);
    Kokkos::parallel_for(
        Kokkos::TeamPolicy<>(exec, 4, 32).set_scratch_size(1, Kokkos::PerTeam(in.size() / 4 * sizeof(long))), *this);
  }

  void expect_all(long value) const {
    const auto seen = test::to_vector(prefixes);
    long wrong = 0;
    for (std::size_t i = 0; i < seen.size(); ++i) wrong += seen[i] != value * static_cast<long>(i + 1);
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(test::value_of(total), value * in.extent_int(0));
    EXPECT_THAT(test::to_vector(copied), testing::Each(value));
  }

  Longs in, prefixes, copied;
  Kokkos::View<long> total{"total"};
};

constexpr int few = test::on_real_gpu<Gpu> ? 400'000 : 3'000;

TEST(Capture, AnInstancesFirstLaunchesReplayBetweenOthers) {
  const Gpu exec = new_instance();
  const Sums small(few), medium(2 * few), large(4 * few);
  // `medium` needs more working memory than `small` during the capture. `large` needs more than the instance has after
  // it.
  const auto graph = captured(exec, [&](const Gpu& on) { small.launch(on), medium.launch(on); });
  for (long value = 1; value <= 3; ++value) {
    for (const Sums* sums : {&small, &medium, &large}) Kokkos::deep_copy(sums->in, value);
    (value == 1 ? small : large).launch(exec);
    graph.submit(exec);
    small.expect_all(value);
    medium.expect_all(value);
    if (value > 1) large.expect_all(value);
  }
}

TEST(Capture, BranchesAndTheInstanceRunSideBySide) {
  const Gpu exec = new_instance();
  const Gpu elsewhere = new_instance();
  const Sums left(few), right(few), direct(few);
  const auto graph = Kokkos::Experimental::create_graph(exec, [&](const auto& root) {
    root.cuda_capture(exec, [&](const Gpu& on) { left.launch(on); });
    root.cuda_capture(exec, [&](const Gpu& on) { right.launch(on); });
  });
  for (long value = 1; value <= 3; ++value) {
    Kokkos::deep_copy(left.in, value), Kokkos::deep_copy(right.in, 2 * value), Kokkos::deep_copy(direct.in, 3 * value);
    graph.submit(elsewhere);
    direct.launch(exec);
    left.expect_all(value), right.expect_all(2 * value), direct.expect_all(3 * value);
  }
}

struct LargeFunctor {
  KOKKOS_FUNCTION void operator()(int) const { seen() = table[8999]; }
  Kokkos::View<int> seen;
  int table[9000];
};

TEST(Capture, KeepsTheValuesOfFillsAndLargeFunctors) {
  const Gpu exec = new_instance();
  const Kokkos::View<Triple*> first("first", 100), second("second", 100);
  Triple value{1, 2, 3};
  LargeFunctor functor{Kokkos::View<int>("seen"), {}};
  const auto graph = captured(exec, [&](const Gpu& on) {
    Kokkos::deep_copy(on, first, value);
    value[1] = 5;
    Kokkos::deep_copy(on, second, value);
    functor.table[8999] = 7;
    Kokkos::parallel_for(Kokkos::RangePolicy<>(on, 0, 1), functor);
  });
  value[1] = functor.table[8999] = 0;
  const std::vector<Longs> bystanders{Longs("a", 3), Longs("b", 8), Longs("c", 32)};
  for (int round = 0; round < 2; ++round) {
    Kokkos::deep_copy(exec, first, value);
    graph.submit(exec);
    EXPECT_EQ(test::on_host(first)(99)[1], 2);
    EXPECT_EQ(test::on_host(second)(99)[1], 5);
    EXPECT_EQ(test::value_of(functor.seen), 7);
  }
  for (const Longs& view : bystanders) EXPECT_THAT(test::to_vector(view), testing::Each(0));
}

TEST(Capture, CopiesReadAndWriteHostMemoryAtEachReplay) {
  const Gpu exec = new_instance();
  for (const int n : {3, 1 << 18}) {
    const Longs device("device", n);
    const Kokkos::View<long*, Kokkos::HostSpace> source("source", n), target("target", n), last("last", n);
    const Kokkos::View<long*, Kokkos::SharedHostPinnedSpace> pinned("pinned", n);
    long scalar = 0;
    const auto graph = captured(exec, [&](const Gpu& on) {
      Kokkos::deep_copy(on, device, source);
      Kokkos::deep_copy(on, Kokkos::subview(device, std::pair(0, 2)), Kokkos::subview(device, std::pair(1, 3)));
      Kokkos::deep_copy(on, scalar, Kokkos::subview(device, 1));
      Kokkos::deep_copy(on, target, device);
      Kokkos::deep_copy(on, pinned, target);
      Kokkos::deep_copy(on, last, pinned);
    });
    for (long value = 1; value <= 2; ++value) {
      Kokkos::deep_copy(source, value);
      source(2) = -value;
      graph.submit(exec);
      exec.fence();
      EXPECT_EQ(scalar, -value);
      EXPECT_EQ(last(0), value);
      EXPECT_EQ(last(1), -value);
      EXPECT_EQ(last(n - 1), source(n - 1));
    }
  }
}

TEST(Capture, WhatNeedsTheHostIsRefused) {
  const Gpu exec = new_instance();
  const Sums sums(100);
  const Kokkos::View<int*, Kokkos::HostSpace> narrow("narrow", 100);
  const auto error_of = [&](const auto& work) { return test::thrown_by([&] { captured(exec, work); }); };
  long total = 0;
  EXPECT_THAT(
      error_of([&](const Gpu& on) { Kokkos::parallel_reduce("sum", Kokkos::RangePolicy<>(on, 0, 9), sums, total); }),
      test::mentions("\"sum\"", "capture", "View"));
  EXPECT_THAT(error_of([&](const Gpu& on) { granum::copy(on, narrow, sums.in); }),
              test::mentions("cannot be captured"));
  EXPECT_THAT(error_of([](const Gpu& on) { on.fence(); }), test::mentions("being captured"));
  Kokkos::deep_copy(sums.in, 2);
  sums.launch(exec);
  sums.expect_all(2);
}

TEST(Capture, ItsMemoryGoesWithItsGraph) {
  const Gpu exec = new_instance();
  const Sums sums(few);
  Kokkos::fence();
  const std::size_t before = granum::memory_use(exec).used;
  captured(exec, [&](const Gpu& on) { sums.launch(on); }).submit(exec);
  // CUDA releases the memory of a graph later, on a thread of its own. That of an earlier test may go meanwhile too.
  for (int tries = 0; tries < 5000 && granum::memory_use(exec).used > before; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    Kokkos::fence();
  }
  EXPECT_LE(granum::memory_use(exec).used, before);
}

#ifdef TEST_VENDOR
template <class Work>
cudaGraph_t captured_by_hand(const Gpu& exec, cudaStreamCaptureMode mode, const Work& work) {
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamBeginCapture(exec.cuda_stream(), mode), cudaSuccess);
  work();
  EXPECT_EQ(cudaStreamEndCapture(exec.cuda_stream(), &graph), cudaSuccess);
  return graph;
}

cudaError_t update(cudaGraphExec_t executable, cudaGraph_t graph) {
#ifdef KOKKOS_ENABLE_HIP
  hipGraphNode_t culprit = nullptr;
  hipGraphExecUpdateResult result{};
  return hipGraphExecUpdate(executable, graph, &culprit, &result);
#else
  cudaGraphExecUpdateResultInfo result;
  return cudaGraphExecUpdate(executable, graph, &result);
#endif
}

TEST(VendorCapture, AnExecutableOutlivesItsGraphsThroughUpdates) {
  const Gpu exec = new_instance();
  const Sums sums(few);
  cudaGraphExec_t executable = nullptr;
  for (long value = 1; value <= 4; ++value) {
    const cudaGraph_t graph = captured_by_hand(exec, cudaStreamCaptureModeGlobal, [&] { sums.launch(exec); });
    ASSERT_EQ(value == 1 ? cudaGraphInstantiateWithFlags(&executable, graph, 0) : update(executable, graph),
              cudaSuccess);
    ASSERT_EQ(cudaGraphDestroy(graph), cudaSuccess);
    // If the executable had lost its memory, that would now be unmapped or be reused for these Views.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    Kokkos::fence();
    granum::trim_cache();
    std::vector<Longs> bystanders;
    for (int size = 1; size <= few; size *= 2) bystanders.emplace_back("bystander", size);
    Kokkos::deep_copy(sums.in, value);
    ASSERT_EQ(cudaGraphLaunch(executable, exec.cuda_stream()), cudaSuccess);
    sums.expect_all(value);
    for (const Longs& view : bystanders) EXPECT_THAT(test::to_vector(view), testing::Each(0));
  }
  EXPECT_EQ(cudaGraphExecDestroy(executable), cudaSuccess);
}

TEST(VendorCapture, AnotherThreadMayFreeAViewMeanwhile) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  {
    const Gpu exec(stream);
    for (int round = 0; round < 3; ++round) {
      Longs view("view", 1000);
      const auto free_it = [&] { std::jthread([&] { view = {}; }).join(); };
      EXPECT_EQ(cudaGraphDestroy(captured_by_hand(exec, cudaStreamCaptureModeThreadLocal, free_it)), cudaSuccess);
    }
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}
#endif

}  // namespace
#endif

// Several instances and several host threads at once, and events between them.
#include <granum/event.hpp>
#include <granum/resources.hpp>

#include <atomic>
#include <thread>

#include "support/crowd.hpp"
#include "support/team_shapes.hpp"
#include "support/vendor.hpp"

namespace {

using Kokkos::RangePolicy;
using Kokkos::View;
using Kokkos::Experimental::partition_space;

template <class Task>
void on_threads(int count, const Task& task) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int t = 0; t < count; ++t) threads.emplace_back(task, t);
}

TEST_EVERY_SPACE(Instances, PartitionsShareTheWorkersByWeight) {
  const auto parts = partition_space(Exec(), std::vector<double>{3, 1});
  EXPECT_TRUE(Exec() == Exec() && parts[0] == Exec(parts[0]) && parts[0] != parts[1] && parts[0] != Exec());
  EXPECT_NE(Kokkos::Tools::Experimental::device_id(parts[0]), Kokkos::Tools::Experimental::device_id(parts[1]));
  EXPECT_GE(granum::concurrency(parts[0]), granum::concurrency(parts[1]));
  if (!test::on_gpu<Exec>) {
    EXPECT_EQ(granum::concurrency(parts[0]) + granum::concurrency(parts[1]), std::max(Exec::concurrency(), 2));
  }
  EXPECT_THAT(test::thrown_by([] { partition_space(Exec(), 1, -2); }), test::mentions("a weight is -2"));
}

// One of each kind of kernel and copy, on one instance. Returns the number of wrong results.
template <class Exec>
int exercise(const Exec& exec, int round, int salt) {
  using Bounds = Kokkos::LaunchBounds<128, 2>;
  const int n = 1000 + 700 * round;
  const View<int**, Exec> a(Kokkos::view_alloc("a", exec), n, 3);
  const View<int**, Exec> b(Kokkos::view_alloc("b", exec, Kokkos::WithoutInitializing), n, 3);
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>, Bounds>(exec, {0, 0}, {n, 3}),
      KOKKOS_LAMBDA(int i, int j) { a(i, j) += salt + j; });
  Kokkos::deep_copy(exec, b, a);
  int scanned = 0;
  Kokkos::parallel_scan(
      RangePolicy<Exec>(exec, 0, n),
      KOKKOS_LAMBDA(int i, int& sum, bool final) {
        sum += b(i, 1);
        if (final) a(i, 0) = sum;
      },
      scanned);
  int wrong_prefixes = -1;
  Kokkos::parallel_reduce(
      RangePolicy<Exec, Bounds>(exec, 0, n),
      KOKKOS_LAMBDA(int i, int& wrong) { wrong += a(i, 0) != (i + 1) * (salt + 1); }, wrong_prefixes);

  // The scratch grows from round to round, while the last round's kernel may still run.
  const View<int, Exec> wrong_scratch(Kokkos::view_alloc("wrong scratch", exec));
  Kokkos::TeamPolicy<Exec, Bounds> teams(exec, 40, std::min(granum::concurrency(exec), 10));
  for (const int words : {n, 2 * n}) {
    Kokkos::parallel_for(
        teams.set_scratch_size(1, Kokkos::PerTeam(4 * words)), KOKKOS_LAMBDA(const test::Member<Exec>& team) {
          auto* const scratch = static_cast<int*>(team.team_scratch(1).get_shmem(4 * words));
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, words),
                               [&](int i) { scratch[i] = salt + team.league_rank(); });
          team.team_barrier();
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, words), [&](int i) {
            if (scratch[words - 1 - i] != salt + team.league_rank()) Kokkos::atomic_inc(&wrong_scratch());
          });
        });
  }
  int wrong = -1;
  Kokkos::deep_copy(exec, wrong, wrong_scratch);
  exec.fence();
  return wrong + wrong_prefixes + (scanned != n * (salt + 1));
}

TEST_EVERY_SPACE(Instances, HostThreadsUseOneEach) {
  const auto parts = partition_space(Exec(), 1, 1);
  on_threads(2, [&](int t) {
    for (int round = 0; round < 8; ++round) EXPECT_EQ(exercise(parts[t], round, 100 * t), 0);
  });
}

TEST_EVERY_SPACE(Instances, HostThreadsShareOne) {
  on_threads(4, [](int t) {
    for (int round = 0; round < 4; ++round) EXPECT_EQ(exercise(Exec(), round, 100 * t), 0);
    Kokkos::fence();
  });
}

TEST_EVERY_SPACE(Instances, HostThreadsCrowd) { test::expect_a_crowd_to_work<Exec>(4000); }

TEST_EVERY_SPACE(Instances, KernelsOfOneInstanceTakeTurns) {
  const View<int, Exec> count("count");
  const auto add_one = KOKKOS_LAMBDA(int) { ++count(); };
  on_threads(4, [&](int) {
    for (int i = 0; i < 500; ++i) Kokkos::parallel_for(RangePolicy<Exec>(0, 1), add_one);
  });
  EXPECT_EQ(test::value_of(count), 2000);
}

TEST(Instances, HostPartitionsRunSideBySide) {
  using Exec = Kokkos::DefaultHostExecutionSpace;
  if (Exec().concurrency() == 1 && std::string_view(Exec::name()) != "Serial")
    GTEST_SKIP() << "the parts would take turns on the one thread";
  const auto parts = partition_space(Exec(), 1, 1);
  std::atomic<int> arrived = 0;
  // Each kernel ends only once the other has begun.
  on_threads(2, [&](int t) {
    Kokkos::parallel_for(RangePolicy<Exec>(parts[t], 0, 1), [&](int) {
      for (++arrived; arrived < 2;) std::this_thread::yield();
    });
  });
  EXPECT_EQ(arrived, 2);
}

TEST_EVERY_SPACE(Event, OrdersOneInstanceAfterAnother) {
  const auto parts = partition_space(Exec(), 1, 1);
  constexpr int n = 1000;
  const int steps = test::on_real_gpu<Exec> ? 20000 : 3;
  const View<int*, Exec> made("made", n);
  const View<int*, Exec> copied("copied", n);
  granum::Event event;
  EXPECT_TRUE(event.query());
  Kokkos::parallel_for(
      RangePolicy<Exec>(parts[0], 0, n), KOKKOS_LAMBDA(int i) {
        for (int step = 0; step < steps; ++step) Kokkos::atomic_fetch_inc(&made(i));
      });
  event.record(parts[0]);
  event.wait(parts[1]);
  Kokkos::deep_copy(parts[1], copied, made);
  const granum::Event done(parts[1]);
  done.wait();
  EXPECT_TRUE(event.query() && done.query());
  EXPECT_EQ(test::count_failures<Exec>(
                n, KOKKOS_LAMBDA(long i) { return copied(i) == steps; }),
            0);
}

#ifdef TEST_VENDOR
using Device = Kokkos::DefaultExecutionSpace;

__global__ void add_own(int* total) { Kokkos::atomic_add(total, 1); }

// Holds its stream until the host says so.
__global__ void hold(const volatile int* released) {
  while (*released == 0) {
  }
}

void interleave(const Device& exec) {
  const View<int, Device> total(Kokkos::view_alloc("total", exec));
  const auto twice = KOKKOS_LAMBDA(int) { total() *= 2; };
  for (int round = 0; round < 3; ++round) {
    add_own<<<2, 5, 0, exec.cuda_stream()>>>(total.data());
    Kokkos::parallel_for(RangePolicy<Device>(exec, 0, 1), twice);
  }
  EXPECT_EQ(test::value_of(total), 140);
}

TEST(VendorInstances, OwnKernelsInterleaveOnOwnStream) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  {
    const Device exec(stream);
    EXPECT_EQ(exec.cuda_stream(), stream);
    EXPECT_EQ(exec.cuda_device(), Kokkos::device_id());
    EXPECT_GE(exec.cuda_device_prop().warpSize, Kokkos::TeamPolicy<Device>::vector_length_max());
#ifndef KOKKOS_ARCH_AMD_GPU
    EXPECT_EQ(exec.cuda_device_prop().warpSize, 32);
#endif
    interleave(exec);
    EXPECT_EQ(exercise(exec, 1, 5), 0);
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST(VendorInstances, AManagedStreamLastsAsLongAsTheLastCopy) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  Device last;
  {
    const Device first(stream, true);
    last = first;
  }
  EXPECT_EQ(last.cuda_stream(), stream);
  EXPECT_EQ(exercise(last, 1, 5), 0);
  last = Device();
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(VendorInstances, ABusyInstanceHoldsUpNoOther) {
  const auto parts = partition_space(Device(), 1, 1);
  const View<int, Kokkos::SharedHostPinnedSpace> released("released");
  const View<int*, Device> other("other", 10);
  hold<<<1, 1, 0, parts[0].cuda_stream()>>>(released.data());
  const granum::Event event(parts[0]);
  Kokkos::deep_copy(parts[1], other, 0);
  parts[1].fence();
  EXPECT_FALSE(event.query());
  released() = 1;
  event.wait();
  EXPECT_TRUE(event.query());
}

TEST(VendorInstances, AnotherDevicesStream) {
  if (Kokkos::num_devices() < 2) GTEST_SKIP() << "this needs two GPUs";
  const int own = Kokkos::device_id();
  const int other = (own + 1) % Kokkos::num_devices();
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaSetDevice(other), cudaSuccess);
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(cudaSetDevice(own), cudaSuccess);
  {
    const Device exec(stream);
    EXPECT_EQ(exec.cuda_device(), other);
    EXPECT_EQ(exercise(exec, 2, 9), 0);
    const View<int*, Device> there(Kokkos::view_alloc("there", exec), 100);
    const View<int*, Device> here("here", 100);
    const View<int*, Device> back("back", 100);
    cudaPointerAttributes attributes{};
    ASSERT_EQ(cudaPointerGetAttributes(&attributes, there.data()), cudaSuccess);
    EXPECT_EQ(attributes.device, other);
    Kokkos::deep_copy(here, 6);
    Kokkos::deep_copy(there, here);
    Kokkos::deep_copy(back, there);
    EXPECT_EQ(test::on_host(back)(99), 6);
  }
  int current = -1;
  EXPECT_EQ(cudaGetDevice(&current), cudaSuccess);
  EXPECT_EQ(current, own);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

void fault_in_a_reduction() {
  int sum = 0;
  // A compiler may drop the use of a pointer that it knows to be null.
  int* volatile hidden = nullptr;
  int* const nowhere = hidden;
  Kokkos::parallel_reduce(
      "faulty", 5000, KOKKOS_LAMBDA(int i, int& s) { s += nowhere[i]; }, sum);
}

void abort_in_a_loop() {
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) { Kokkos::abort("gave up"); });
}

TEST(VendorDeathTest, FaultsAndWrongSidesAreNamed) {
#ifdef KOKKOS_ARCH_AMD_GPU
  // AMD's driver ends the process itself.
  EXPECT_DEATH(fault_in_a_reduction(), "");
#elif defined(KOKKOS_ENABLE_HIP)
  EXPECT_DEATH(fault_in_a_reduction(), "\"faulty\": .*Error.*HIP_LAUNCH_BLOCKING");
#else
  EXPECT_DEATH(fault_in_a_reduction(), "\"faulty\": .*cudaError.*compute-sanitizer");
#endif
  EXPECT_DEATH(test::die_of(abort_in_a_loop), "gave up");
  EXPECT_DEATH((View<int*, Device>("remote", 1)(0) = 1), "the host reads or writes device View \"remote\"");
}
#endif

}  // namespace

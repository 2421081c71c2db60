// Whole programs in which variants take over. These need a GPU.
#include <sys/wait.h>

#include <chrono>
#include <thread>

#include "gpu/specializer.hpp"
#include "kernels.hpp"
#include "startup/child.hpp"

namespace specializer_test {
namespace {

using Values = Kokkos::View<double*>;
using Team = Kokkos::TeamPolicy<>::member_type;

class Takeover : public testing::Test {
  void SetUp() override {
    if (Kokkos::num_devices() == 0) GTEST_SKIP() << "this machine has no GPU";
  }
};

gpu::specializer::Outcome outcome_of(std::string_view label) {
  for (const gpu::specializer::Outcome& outcome : gpu::specializer::outcomes())
    if (outcome.label == label) return outcome;
  return {};
}

template <class Step, class Done>
void repeat_until(const Step& step, const Done& done) {
  const Kokkos::Timer patience;
  while (!done() && patience.seconds() < 120 && !testing::Test::HasFailure()) step();
  ASSERT_TRUE(done()) << outcome_of("hot").description;
}

bool has_taken_over() { return outcome_of("hot").launches > 50; }

// nvcc writes a shift by 32 so for the newest GPUs.
KOKKOS_FUNCTION unsigned high_half(std::uint64_t whole) {
  unsigned high = whole >> 32;
#ifdef __CUDA_ARCH__
  asm("mov.b64 {_, %0}, %1;" : "=r"(high) : "l"(whole));
#endif
  return high;
}

// It has products that ptxas could fuse, functions of integers that it could work out, and a hash that it gets wrong.
void run_hot_kernel(const Values& values, int width, int rounds, const Kokkos::Cuda& exec = Kokkos::Cuda()) {
  Kokkos::parallel_for(
      "hot", Kokkos::RangePolicy(exec, 0, values.size()), KOKKOS_LAMBDA(int i) {
        double x = 1.0 / (i % width + 1);
        double y = Kokkos::log(width) + Kokkos::pow(width, 0.3) + Kokkos::rsqrt(1.0 * rounds);
        for (int round = 0; round < rounds; ++round) {
          const double product = x * y;
          x = Kokkos::sin(product - y * y / width);
          y = product - x * (i / width % 7) + Kokkos::exp(-x);
          const std::uint64_t mixed = (i + round + 1) * 0x9E3779B97F4A7C15U;
          if (high_half((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U) * width < 1U << 31) y = -y;
        }
        values(i) = x + y;
      });
}

// It waits only for the default instance.
long count_differences(const Values& a, const Values& b) {
  long count = 0;
  Kokkos::parallel_reduce(
      "compare", a.size(),
      KOKKOS_LAMBDA(int i, long& sum) { sum += Kokkos::bit_cast<long>(a(i)) != Kokkos::bit_cast<long>(b(i)); }, count);
  return count;
}

// The first launches run the original, and so give the right bits.
struct HotProgram {
  HotProgram() {
    run_hot_kernel(expected[0], 37, 5);
    run_hot_kernel(expected[1], 41, 5);
  }
  void step(bool other_width = false) const {
    run_hot_kernel(values, other_width ? 41 : 37, 5);
    ASSERT_EQ(count_differences(values, expected[other_width]), 0);
  }

  static constexpr int size = 1 << 22;
  const Kokkos::ScopeGuard guard;
  const Values values{"values", size};
  const Values expected[2] = {Values("first", size), Values("second", size)};
};

TEST_F(Takeover, KeepsTheBitsAndFollowsAValueThatChanges) {
  test::expect_output("Specialized kernels\n.*x +[0-9]+  hot: [0-9]+ of [0-9]+ values folded", [] {
    setenv("GRANUM_PROFILE", "1", 1);
    const HotProgram program;
    repeat_until([&] { program.step(); }, has_taken_over);
    const std::uint64_t before = outcome_of("hot").launches;
    program.step(true);
    EXPECT_EQ(outcome_of("hot").launches, before);
    repeat_until([&] { program.step(true); }, [&] { return outcome_of("hot").launches > before + 50; });
    program.step();
  });
}

TEST_F(Takeover, PlainModeWatchesNothing) {
  test::expect_silence([] {
    setenv("GRANUM_PLAIN", "1", 1);
    setenv("GRANUM_SPECIALIZE_AT_ONCE", "1", 1);
    const HotProgram program;
    program.step();
    EXPECT_TRUE(gpu::specializer::outcomes().empty());
  });
}

TEST_F(Takeover, ACaptureGetsTheOriginal) {
  test::expect_silence([] {
    const HotProgram program;
    repeat_until([&] { program.step(); }, has_taken_over);
    Kokkos::deep_copy(program.values, 0);
    const std::uint64_t before = outcome_of("hot").launches;
    const cudaStream_t stream = Kokkos::Cuda().cuda_stream();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    run_hot_kernel(program.values, 37, 5);
    ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    EXPECT_EQ(outcome_of("hot").launches, before);
    ASSERT_EQ(cudaGraphInstantiate(&replay, graph), cudaSuccess);
    ASSERT_EQ(cudaGraphLaunch(replay, stream), cudaSuccess);
    EXPECT_EQ(count_differences(program.values, program.expected[0]), 0);
  });
}

__global__ void wait_for_host(const volatile int* flag) {
  while (*flag == 0) continue;
}

// Loading a variant beside such a kernel would never return.
TEST_F(Takeover, WaitsForNoKernelThatTheProgramDoesNotWaitFor) {
  for (const bool is_default_stream_of_thread : {false, true})
    test::expect_silence([=] {
      const HotProgram program;
      program.step();
      const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> flag("flag");
      cudaStream_t stream = cudaStreamPerThread;
      if (!is_default_stream_of_thread) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      wait_for_host<<<1, 1, 0, stream>>>(flag.data());
      repeat_until([&] { program.step(); }, [] { return outcome_of("hot").description.starts_with("not loaded"); });
      for (int i = 0; i < 10; ++i) program.step();
      Kokkos::atomic_store(flag.data(), 1);
      Kokkos::fence();
      repeat_until([&] { program.step(); }, has_taken_over);
    });
}

// The GPU is held up until more launches have been sampled than there are events to time them with.
TEST_F(Takeover, AKernelIsStillWatchedAfterTheHostRanFarAhead) {
  test::expect_silence([] {
    const HotProgram program;
    const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> flag("flag");
    wait_for_host<<<1, 1, 0, Kokkos::Cuda().cuda_stream()>>>(flag.data());
    for (int i = 0; i < 120; ++i) {
      run_hot_kernel(program.values, 37, 5);
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    Kokkos::atomic_store(flag.data(), 1);
    repeat_until([&] { program.step(); }, has_taken_over);
  });
}

TEST_F(Takeover, AProgramCanForkAndExitWhileItsKernelIsCompiled) {
  test::expect_silence([] {
    const HotProgram program;
    repeat_until([&] { program.step(); }, [] { return !outcome_of("hot").label.empty(); });
    for (int i = 0; i < 200; ++i) program.step();
    const pid_t child = fork();
    if (child == 0) _exit(EXIT_SUCCESS);
    EXPECT_EQ(wait(nullptr), child);
    EXPECT_EQ(wait(nullptr), -1);
  });
}

void run_on_two_threads() {
  const HotProgram program;
  const auto work = [&] {
    const Kokkos::Cuda exec = Kokkos::Experimental::partition_space(Kokkos::Cuda(), 1)[0];
    const Values values("values", program.size);
    const auto step = [&] {
      run_hot_kernel(values, 37, 5, exec);
      Kokkos::fence();
      ASSERT_EQ(count_differences(values, program.expected[0]), 0);
    };
    repeat_until(step, has_taken_over);
  };
  std::thread other(work);
  work();
  other.join();
}

TEST_F(Takeover, HostThreadsCanShareAKernel) { test::expect_silence(run_on_two_threads); }

template <bool SeesTeam>
void run_few_teams(const Values& values) {
  Kokkos::parallel_for(
      SeesTeam ? "seeing" : "hot", Kokkos::TeamPolicy<>(2, Kokkos::AUTO), KOKKOS_LAMBDA(const Team& team) {
        const int half = values.extent_int(0) / 2;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, half),
                             [&](int i) { values(team.league_rank() * half + i) += SeesTeam ? team.team_size() : 1; });
      });
}

TEST_F(Takeover, FewTeamsGrowUnlessTheyCouldTell) {
  test::expect_silence([] {
    const Kokkos::ScopeGuard guard;
    const Values blind("blind", 100000), seeing("seeing", 100000);
    run_few_teams<true>(seeing);
    const double team_size = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), seeing)(0);
    int steps = 0;
    const auto step = [&] {
      run_few_teams<false>(blind);
      run_few_teams<true>(seeing);
      Kokkos::fence();
      ++steps;
    };
    repeat_until(step, [] { return outcome_of("hot").launches > 0 && outcome_of("seeing").launches > 0; });
    EXPECT_THAT(outcome_of("hot").description, testing::HasSubstr("reshaped"));
    const auto expect_all = [](const Values& values, double expected) {
      const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), values);
      EXPECT_EQ(std::count(host.data(), host.data() + host.size(), expected), std::ssize(host));
    };
    expect_all(blind, steps);
    expect_all(seeing, (steps + 1) * team_size);
  });
}

}  // namespace
}  // namespace specializer_test

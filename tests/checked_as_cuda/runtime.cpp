// The emulated CUDA runtime, as a program that takes its Cuda branch uses it.
#include <cuda_runtime.h>

#include "checked/twins.hpp"

namespace {

using namespace test;
using Kokkos::Cuda;
using Kokkos::parallel_for;
using Kokkos::RangePolicy;

static_assert(std::is_same_v<Kokkos::DefaultExecutionSpace, Cuda>);
static_assert(std::is_same_v<Kokkos::SharedSpace, Kokkos::CudaUVMSpace>);

constexpr int size = 8;

void count_into(const Cuda& exec, int* data) {
  parallel_for("count", RangePolicy<>(exec, 0, size), [=] __device__(int i) { data[i] = i; });
}

TEST_FINDING(PinnedCopyIsReadAtOnce, "missing fence: allocation \"cudaMallocHost\".*runtime.cpp:") {
  const Ints line("line", size);
  int* pinned = nullptr;
  ASSERT_EQ(cudaMallocHost(&pinned, size * sizeof(int)), cudaSuccess);
  count_into(Cuda(), line.data());
  cudaMemcpyAsync(pinned, line.data(), size * sizeof(int), cudaMemcpyDeviceToHost, Cuda().cuda_stream());
  if (!buggy) cudaStreamSynchronize(Cuda().cuda_stream());
  EXPECT_EQ(int(pinned[5]), 5);
  EXPECT_EQ(cudaFreeHost(pinned), cudaSuccess);
}

TEST_FINDING(NullStreamOrdersOnlyBlockingStreams,
             "(missing fence between two instances|read of uninitialized).*cudaMalloc") {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, buggy ? cudaStreamNonBlocking : cudaStreamDefault);
  int* data = nullptr;
  int copy[size] = {};
  cudaMalloc(&data, sizeof copy);
  const Cuda exec(stream, true);
  cudaMemset(data, 0, sizeof copy);
  count_into(exec, data);
  cudaMemcpy(copy, data, sizeof copy, cudaMemcpyDefault);
  cudaFree(data);
  EXPECT_EQ(copy[7], 7);
}

TEST_FINDING(StreamsWithNoEvent, "missing fence between two instances") {
  const auto parts = Kokkos::Experimental::partition_space(Cuda(), 1, 1);
  const Ints line("line", size);
  cudaEvent_t start = nullptr, end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start, parts[0].cuda_stream());
  count_into(parts[0], line.data());
  cudaEventRecord(end, parts[0].cuda_stream());
  if (!buggy) cudaStreamWaitEvent(parts[1].cuda_stream(), end);
  count_into(parts[1], line.data());
  float milliseconds = 0;
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorNotReady);
  while (cudaEventQuery(end) == cudaErrorNotReady) continue;
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, end), cudaSuccess);
  EXPECT_GT(milliseconds, 0);
  for (cudaEvent_t event : {start, end}) cudaEventDestroy(event);
}

TEST_FINDING(CudaMemcpyLeavesTheDeviceStale, "read of stale data on the device") {
  const Ints line("line", size);
  const auto mirror = Kokkos::create_mirror_view(line);
  for (int i = 0; i < size; ++i) mirror(i) = i;
  cudaMemcpy(line.data(), mirror.data(), buggy ? size : size * sizeof(int), cudaMemcpyHostToDevice);
  EXPECT_EQ(count_failures<Cuda>(
                size, KOKKOS_LAMBDA(long i) { return line(i) == i; }),
            0);
}

TEST(CheckedAsCuda, ErrorsAreKeptUntilAskedFor) {
  int on_host = 0;
  EXPECT_EQ(cudaFree(&on_host), cudaErrorInvalidValue);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_THAT(thrown_by([] { KOKKOS_IMPL_CUDA_SAFE_CALL(cudaSetDevice(9)); }), mentions("cudaErrorInvalidDevice"));
  cudaPointerAttributes attributes{};
  const Ints line("line", 1);
  cudaPointerGetAttributes(&attributes, line.data());
  EXPECT_EQ(attributes.type, cudaMemoryTypeDevice);
  EXPECT_EQ(Cuda().cuda_device_prop().warpSize, 32);
}

TEST(CheckedAsCuda, ATeamIsABlock) {
  int wrong = -1;
  Kokkos::parallel_reduce(
      Teams(2, 16, 4),
      KOKKOS_LAMBDA(const Kokkos::Impl::CudaTeamMember& team, int& count) {
        count += __syncthreads_count(threadIdx.x == 1) != 16 || blockDim.x != 4 || int(threadIdx.y) != team.team_rank();
      },
      wrong);
  EXPECT_EQ(wrong, 0);
}

TEST(CheckedDeathTest, OnlyStrictModeMissesThreadsThatReturnedBeforeSyncthreads) {
  expect_strict_finding("a barrier or collective that only part of a team reaches", [](bool buggy) {
    const Ints passed("passed", 8);
    Kokkos::parallel_for(
        Teams(1, 64), KOKKOS_LAMBDA(const Team& team) {
          const int rank = team.team_rank();
          if (buggy && rank >= 8) return;
          if (rank < 8) passed(rank) = rank;
          const int count = __syncthreads_count(rank < 8);
          if (count != 8 || passed((rank + 1) % 8) != (rank + 1) % 8) Kokkos::abort("the barrier failed");
        });
  });
}

// Only g++ tells Checked of calls.
#ifndef __clang__
// NOLINTBEGIN(misc-no-recursion)
KOKKOS_FUNCTION int leaves_of_comb(int height) {
  return height == 0 ? 1 : leaves_of_comb(height - 1) + leaves_of_comb(0);
}
KOKKOS_FUNCTION int count_down(int n) { return n == 0 ? 0 : count_down(n - 1); }
// NOLINTEND(misc-no-recursion)

TEST_FINDING(RecursionPastTheStack, "recursion that outgrows.*recurses 100 calls deep, with a stack of 1024 bytes") {
  const Kokkos::View<int> result("result");
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) { result() = count_down(500) + leaves_of_comb(20); });
  if (!buggy) cudaDeviceSetLimit(cudaLimitStackSize, 16384);
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) { result() = leaves_of_comb(100); });
  cudaDeviceSetLimit(cudaLimitStackSize, 1024);
}
#endif

}  // namespace

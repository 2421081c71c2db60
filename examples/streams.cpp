// A pipeline on two instances: one computes the next batch while the other copies the last to the host. Events keep
// them in step, and the host waits only at the end. In a CUDA build, a hand-written kernel does part of the work.
#include <Kokkos_Core.hpp>
#include <granum/event.hpp>

#include <cstdio>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Batch = Kokkos::View<double*>;

#ifdef KOKKOS_ENABLE_CUDA
__global__ void square_kernel(double* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

// On the instance's stream, it runs in order with the instance's other work.
void square(const Exec& exec, const Batch& batch) {
  const int n = batch.extent_int(0);
  square_kernel<<<(n + 255) / 256, 256, 0, exec.cuda_stream()>>>(batch.data(), n);
}
#else
void square(const Exec& exec, const Batch& batch) {
  Kokkos::parallel_for(
      "square", Kokkos::RangePolicy(exec, 0, batch.size()), KOKKOS_LAMBDA(int i) { batch(i) *= batch(i); });
}
#endif

void count_from(const Exec& exec, const Batch& batch, int first) {
  Kokkos::parallel_for(
      "count", Kokkos::RangePolicy(exec, 0, batch.size()), KOKKOS_LAMBDA(int i) { batch(i) = first + i; });
}

bool run(int batches, int n) {
  const auto [compute, transfer] = Kokkos::Experimental::partition_space(Exec(), 1, 1);
  const Batch buffers[2] = {Batch("even batches", n), Batch("odd batches", n)};
  // Pinned, so that a copy into it returns at once.
  const Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> squares("squares", batches * n);

  granum::Event emptied[2];
  for (int b = 0; b < batches; ++b) {
    emptied[b % 2].wait(compute);
    count_from(compute, buffers[b % 2], b * n);
    square(compute, buffers[b % 2]);
    granum::Event(compute).wait(transfer);
    Kokkos::deep_copy(transfer, Kokkos::subview(squares, Kokkos::pair(b * n, (b + 1) * n)), buffers[b % 2]);
    emptied[b % 2].record(transfer);
  }
  transfer.fence();

  int wrong = 0;
  for (int i = 0; i < batches * n; ++i) wrong += squares(i) != static_cast<double>(i) * i;
  std::printf("%d batches of %d squares on %s: %s\n", batches, n, Exec::name(), wrong == 0 ? "right" : "WRONG");
  return wrong == 0;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  return run(8, 50'000) ? 0 : 1;
}

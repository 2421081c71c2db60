// A kernel, and checks that this file reached the right compiler with its flags intact.
#include <string_view>

#include "squares.hpp"

#if (defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)) != (defined(__CUDACC__) || defined(__HIP__))
#error "a GPU compiler gets the files of a target that links Kokkos exactly when a GPU back end is on"
#endif
#if defined(KOKKOS_ENABLE_OPENMP) && !defined(_OPENMP)
#error "the OpenMP flag is missing"
#endif

constexpr int numbers[] = {FIRST, SECOND, NUMBERS};
static_assert(numbers[0] == 1 && numbers[1] == 2 && numbers[2] == 3 && numbers[3] == 4);
static_assert(std::string_view(TEXT) == "it's a, \\b");

template <class Exec>
long sum_on(long n) {
  long sum = 0;
  Kokkos::parallel_reduce(
      "squares", Kokkos::RangePolicy<Exec>(0, n), KOKKOS_LAMBDA(long i, long& part) { part += square(i); }, sum);
  return sum;
}

long sum_of_squares(long n) {
  const Kokkos::ScopeGuard guard;
  const bool has_gpu = Kokkos::num_devices() > 0;
  return has_gpu ? sum_on<Kokkos::DefaultExecutionSpace>(n) : sum_on<Kokkos::DefaultHostExecutionSpace>(n);
}

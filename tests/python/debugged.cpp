// The program whose Views test_gdb.py prints, and whose profiles test_profile.py merges.
#include <Kokkos_Core.hpp>

#include <cstdlib>

void stop_here() {}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard guard;
  const Kokkos::View<int* [3], Kokkos::HostSpace> right("the \"right\" one, with a long label", 2);
  const Kokkos::View<int**, Kokkos::LayoutLeft, Kokkos::HostSpace> left("left", 2, 3);
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 3; ++j) right(i, j) = left(i, j) = 10 * i + j;
  [[maybe_unused]] const auto column = Kokkos::subview(right, Kokkos::ALL, 1);
  [[maybe_unused]] const auto scalar = Kokkos::subview(left, 1, 2);
  [[maybe_unused]] const Kokkos::View<const int*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> borrowed(left.data(), 2);
  [[maybe_unused]] const Kokkos::View<double*, Kokkos::HostSpace> empty;
  const Kokkos::View<char*> usual("usual", 1);
  stop_here();

  const Kokkos::Profiling::ScopedRegion region("step\n");
  const int launches = argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 0;
  for (int launch = 0; launch < launches; ++launch)
    Kokkos::parallel_for(
        "work", 1, KOKKOS_LAMBDA(int) { usual(0) = 1; });
  const auto on_some_ranks = KOKKOS_LAMBDA(int){};
  const auto on_all_ranks = KOKKOS_LAMBDA(int){};
  if (launches > 5) Kokkos::parallel_for(1, on_some_ranks);
  for (int launch = 0; launch < 2; ++launch) Kokkos::parallel_for(1, on_all_ranks);
}

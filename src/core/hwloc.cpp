// Places threads on a machine whose topology is unknown.
#include <granum/runtime/hwloc.hpp>

#include <granum/base/failure.hpp>

std::pair<unsigned, unsigned> Kokkos::hwloc::get_this_thread_coordinate() { return {0, 0}; }

bool Kokkos::hwloc::bind_this_thread(std::pair<unsigned, unsigned> /*coordinate*/) { return false; }

unsigned Kokkos::hwloc::thread_mapping(const char* label, bool /*allow_async*/, unsigned& threads,
                                       unsigned& numa_domains, unsigned& cores_per_numa,
                                       std::pair<unsigned, unsigned>* coordinates) {
  if (threads == 0 || numa_domains > 1 || (cores_per_numa != 0 && cores_per_numa != threads))
    granum::detail::raise(
        "%s: cannot place %u threads on %u NUMA domains of %u cores without hwloc; give 1 or more threads, and 0 for "
        "the other two",
        label, threads, numa_domains, cores_per_numa);
  numa_domains = 1;
  cores_per_numa = threads;
  for (unsigned thread = 0; thread < threads; ++thread) coordinates[thread] = {0, thread};
  return 1;
}

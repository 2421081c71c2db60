// The machine's topology, as a build without the hwloc library knows it: one core, to which no thread can be bound.
#pragma once

#include <utility>

namespace Kokkos::hwloc {

inline bool available() { return false; }
inline bool can_bind_threads() { return false; }
inline unsigned get_available_numa_count() { return 1; }
inline unsigned get_available_cores_per_numa() { return 1; }
inline unsigned get_available_threads_per_core() { return 1; }

// A coordinate is a NUMA domain and a core within it.
std::pair<unsigned, unsigned> get_this_thread_coordinate();
bool bind_this_thread(std::pair<unsigned, unsigned> coordinate);
// Returns the number of the coordinate that the thread was bound to, and ~0 for none.
inline unsigned bind_this_thread(unsigned /*count*/, std::pair<unsigned, unsigned>* /*coordinates*/) { return ~0U; }
inline bool unbind_this_thread() { return true; }

// Gives each thread a core of its own, fills in the counts that are 0, and returns 1, the number of the first thread
// to spawn. Throws unless the counts describe that placement.
unsigned thread_mapping(const char* label, bool allow_async, unsigned& threads, unsigned& numa_domains,
                        unsigned& cores_per_numa, std::pair<unsigned, unsigned>* coordinates);

}  // namespace Kokkos::hwloc

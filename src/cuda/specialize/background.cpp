// Runs jobs on threads of their own, which nothing ever waits for.
#include "cuda/specialize/background.hpp"

#include <sched.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include <granum/config.hpp>

#include "core/system.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace granum::detail::cuda {
namespace {

// More finish sooner, but each runs a compiler that may take 100 MiB.
constexpr int most_threads = 4;

// OpenMP may have bound the calling thread to one of the process's cores.
cpu_set_t cores_of_process() {
  cpu_set_t cores = {};
  sched_getaffinity(0, sizeof cores, &cores);
#ifdef KOKKOS_ENABLE_OPENMP
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(id, &cores);
  }
#endif
  return cores;
}

struct Queue {
  void serve() {
    sched_setaffinity(0, sizeof cores, &cores);
    std::unique_lock lock(mutex);
    while (!jobs.empty()) {
      const std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
    --threads;
  }

  const cpu_set_t cores = cores_of_process();
  const int spare_cores = CPU_COUNT(&cores) - 1;
  std::mutex mutex;
  std::deque<std::function<void()>> jobs;
  int threads = 0;
};

Queue& queue() {
  static Queue& never_destroyed = *new Queue;
  return never_destroyed;
}

}  // namespace

bool has_spare_core() { return queue().spare_cores > 0; }

void run_in_background(std::function<void()> job) {
  Queue& own = queue();
  const std::lock_guard lock(own.mutex);
  if (own.threads < std::clamp(own.spare_cores, 1, most_threads)) {
    const os::BlockedSignals blocked;
    std::thread(&Queue::serve, &own).detach();
    ++own.threads;
  }
  own.jobs.push_back(std::move(job));
}

}  // namespace granum::detail::cuda

// Host instances, and how Serial, OpenMP and Threads run a function on their workers.
#include "host/workers.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>
#include <utility>
#include <vector>

#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "backends.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace granum::detail::host {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<const Instance*> instances;
};

// Never destroyed, because an instance in static storage may outlive it.
Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

Instance* defaults[static_cast<int>(Backend::threads) + 1];

Instance*& default_of(Backend backend) { return defaults[static_cast<int>(backend)]; }

int threads_on_offer() {
#ifdef KOKKOS_ENABLE_OPENMP
  return std::min(omp_get_max_threads(), omp_get_thread_limit());
#else
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : static_cast<int>(std::thread::hardware_concurrency());
#endif
}

Reference make_instance(Backend backend, int workers, int first_worker) {
  auto* instance = new Instance(backend, workers, first_worker);
  instance->number = InstanceBase::next_number();
  return Reference(instance);
}

}  // namespace

Instance::Instance(Backend kind, int count, int first) : backend(kind), workers(count), first_worker(first) {
  const std::lock_guard lock(registry().mutex);
  registry().instances.push_back(this);
}

Instance::~Instance() {
  const std::lock_guard lock(registry().mutex);
  std::erase(registry().instances, this);
}

void start(int threads) {
#ifdef KOKKOS_ENABLE_OPENMP
  // The program's own parallel regions follow, so that both use the same threads.
  if (threads > 0) omp_set_num_threads(threads);
  threads = 0;
#endif
  if (threads == 0) threads = threads_on_offer();
  for (const Backend backend : backends)
    default_of(backend) = new Instance(backend, backend == Backend::serial ? 1 : threads, 0);
}

void stop() {
  for (const Backend backend : backends) delete std::exchange(default_of(backend), nullptr);
}

Instance& instance_of(Dispatch dispatch) {
  require_initialized("running", dispatch.label);
  const Executor executor = dispatch.executor;
  return executor.instance != nullptr ? *static_cast<Instance*>(executor.instance) : *default_of(executor.backend);
}

void partition(const Instance& whole, std::span<const double> weights, Reference* parts) {
  const int count = static_cast<int>(weights.size());
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double so_far = 0;
  int first = 0;
  for (int part = 0; part < count; ++part) {
    so_far += weights[part];
    // Each part gets at least one worker, and leaves one for each part after it if there are enough.
    const double fraction = total > 0 ? so_far / total : (part + 1.0) / count;
    const int last = std::max(first + 1, std::min(static_cast<int>(std::lround(fraction * whole.workers)),
                                                  whole.workers - (count - 1 - part)));
    parts[part] = make_instance(whole.backend, last - first, whole.first_worker + first % whole.workers);
    first = last;
  }
}

void fence(Instance& instance) {
  if (!this_worker.in_kernel) const std::lock_guard lock(*instance.busy);
}

void fence_all(Backend backend) {
  if (this_worker.in_kernel) return;
  // Shared, since an instance may end while the fence waits for it.
  std::vector<std::shared_ptr<std::mutex>> busy;
  {
    const std::lock_guard lock(registry().mutex);
    for (const Instance* instance : registry().instances) {
      if (instance->backend != backend) continue;
      if (instance->busy->try_lock())
        instance->busy->unlock();
      else
        busy.push_back(instance->busy);
    }
  }
  for (const auto& instance : busy) const std::lock_guard lock(*instance);
}

void describe(const Instance& instance, std::ostream& out) {
  out << name_of(instance.backend) << ": " << instance.workers << (instance.workers == 1 ? " thread\n" : " threads\n");
}

void describe_defaults(std::ostream& out) {
  for (const Backend backend : backends) describe(*default_of(backend), out);
}

int Workers::available(const Instance& instance) {
#ifdef KOKKOS_ENABLE_OPENMP
  if (instance.backend == Backend::openmp && omp_get_active_level() >= omp_get_max_active_levels()) return 1;
#endif
  return this_worker.in_kernel ? 1 : instance.workers;
}

Workers::Workers(const Dispatch& dispatch, bool waits)
    : instance_(instance_of(dispatch)),
      lock_(*instance_.busy, std::defer_lock),
      nested_(this_worker.in_kernel),
      count_(available(instance_)) {
  if (nested_) return;
  if (waits)
    lock_.lock();
  else if (!lock_.try_lock())
    count_ = 1;
  this_worker = {true, 0, instance_.first_worker};
}

Workers::~Workers() {
  if (!nested_) this_worker = {};
}

void Workers::work(ErasedTask call, const void* task, int first_worker, int rank) {
  const Worker before = std::exchange(this_worker, {true, rank, first_worker + rank});
  try {
    call(task, rank);
  } catch (...) {
    if (!abandoned_.exchange(true)) error_ = std::current_exception();
  }
  this_worker = before;
}

void Workers::run_all(ErasedTask call, const void* task) {
  const int first_worker = instance_.first_worker;
  if (instance_.backend == Backend::threads) {
    if (!instance_.pool) instance_.pool = std::make_unique<ThreadPool>(instance_.workers);
    auto job = [=, this](int rank) { work(call, task, first_worker, rank); };
    instance_.pool->run([](void* erased, int rank) { (*static_cast<decltype(job)*>(erased))(rank); }, &job);
  } else {
#ifdef KOKKOS_ENABLE_OPENMP
    // Workers wait for each other at barriers, so it is all of them or none.
    const int was_dynamic = omp_get_dynamic();
    if (was_dynamic != 0) omp_set_dynamic(0);
    const int asked = count_;
    int given = asked;
#pragma omp parallel num_threads(asked) firstprivate(call, task, first_worker, asked)
    {
      if (omp_get_num_threads() == asked)
        work(call, task, first_worker, omp_get_thread_num());
      else if (omp_get_thread_num() == 0)
        given = omp_get_num_threads();
    }
    if (was_dynamic != 0) omp_set_dynamic(1);
    if (given != asked) raise("OpenMP gave %d of %d threads; raise OMP_THREAD_LIMIT, or ask for fewer", given, asked);
#endif
  }
  if (error_) std::rethrow_exception(error_);
}

}  // namespace granum::detail::host

namespace granum::detail {

Reference make_host_instance(Backend backend, int workers) {
  if (workers < 1) raise("an instance of %d threads was asked for; give 1 or more", workers);
  return host::make_instance(backend, workers, 0);
}

constinit thread_local Worker this_worker;

int default_thread_count() noexcept {
  const host::Instance* instance = host::default_of(default_host_backend);
  return instance != nullptr ? instance->workers : 0;
}

}  // namespace granum::detail

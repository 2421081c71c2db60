// Host instances, and how Serial, OpenMP and Threads run a function on their workers.
#include "host/workers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>
#include <utility>

#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "core/backends.hpp"
#include "core/system.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace granum::detail::host {
namespace {

Instance* defaults[static_cast<int>(Backend::threads) + 1];

Instance*& default_of(Backend backend) { return defaults[static_cast<int>(backend)]; }

int available_threads() {
#ifdef KOKKOS_ENABLE_OPENMP
  return std::min(omp_get_max_threads(), omp_get_thread_limit());
#else
  return os::usable_cores();
#endif
}

std::uint32_t new_family() {
  static std::atomic<std::uint32_t> count;
  return count++;
}

Reference make_instance(Backend backend, int workers, int first_worker, std::uint32_t family) {
  auto* instance = new Instance(backend, workers, first_worker, family);
  instance->number = InstanceBase::next_number();
  return Reference(instance);
}

bool in_program_region() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_in_parallel() != 0;
#else
  return false;
#endif
}

bool may_start_workers() { return !this_worker.in_kernel || this_worker.in_serial_kernel; }

}  // namespace

void start(int threads) {
#ifdef KOKKOS_ENABLE_OPENMP
  // This also sets the size of the program's own parallel regions, so that they use the same threads as kernels do.
  if (threads > 0) omp_set_num_threads(threads);
  threads = 0;
#endif
  if (threads == 0) threads = available_threads();
  for (const Backend backend : backends)
    default_of(backend) = new Instance(backend, backend == Backend::serial ? 1 : threads, 0, new_family());
}

void stop() {
  for (const Backend backend : backends) delete std::exchange(default_of(backend), nullptr);
}

Instance& instance_of(Dispatch dispatch) {
  require_initialized("running", dispatch.label);
  const InstanceHandle handle = dispatch.handle;
  return handle.instance != nullptr ? *static_cast<Instance*>(handle.instance) : *default_of(handle.backend);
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
    // Serial has no workers to share: each instance runs on the thread that calls it.
    parts[part] = make_instance(whole.backend, last - first, whole.first_worker + first % whole.workers,
                                whole.backend == Backend::serial ? new_family() : whole.family);
    first = last;
  }
}

void fence(Instance& instance) {
  if (!this_worker.in_kernel) Lease::wait_for(instance.backend, &instance);
}

void fence_all(Backend backend) {
  if (!this_worker.in_kernel) Lease::wait_for(backend, nullptr);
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
  return may_start_workers() ? instance.workers : 1;
}

Workers::Workers(const Dispatch& dispatch, bool waits, int at_least)
    : instance_(instance_of(dispatch)), caller_(this_worker), count_(available(instance_)) {
  const bool is_serial = instance_.backend == Backend::serial;
  if (!may_start_workers() || (caller_.in_kernel && is_serial)) return;
  count_ = std::max(count_, std::min(at_least, instance_.workers));
  if (!lease_.acquire(instance_, waits)) count_ = 1;
  // A thread of the program's own OpenMP region that runs a kernel alone keeps its OpenMP thread number.
  const bool keeps_number = count_ == 1 && in_program_region();
  const int own = keeps_number ? program_thread_number() : 0;
  this_worker = {.in_kernel = true,
                 .in_serial_kernel = is_serial,
                 .rank = is_serial || own < instance_.workers ? own : 0,
                 .global_rank = keeps_number ? own : instance_.first_worker};
}

Workers::~Workers() { this_worker = caller_; }

void Workers::work(ErasedTask call, const void* task, int first_worker, int rank) {
  const Worker before =
      std::exchange(this_worker, {.in_kernel = true, .rank = rank, .global_rank = first_worker + rank});
  try {
    call(task, rank);
  } catch (...) {
    if (!abandoned_.exchange(true)) error_ = std::current_exception();
  }
  this_worker = before;
}

void Workers::run_all(ErasedTask call, const void* task) {
  if (instance_.backend == Backend::threads)
    run_on_pool(call, task);
  else
    run_on_openmp(call, task);
  if (error_) std::rethrow_exception(error_);
}

void Workers::run_on_pool(ErasedTask call, const void* task) {
  const int first_worker = instance_.first_worker;
  if (!instance_.pool) instance_.pool = std::make_unique<ThreadPool>(instance_.workers);
  auto job = [=, this](int rank) { work(call, task, first_worker, rank); };
  instance_.pool->run([](void* erased, int rank) { (*static_cast<decltype(job)*>(erased))(rank); }, &job);
}

void Workers::run_on_openmp([[maybe_unused]] ErasedTask call, [[maybe_unused]] const void* task) {
#ifdef KOKKOS_ENABLE_OPENMP
  const int first_worker = instance_.first_worker;
  // Workers wait for each other at barriers, so the task runs only if OpenMP gives all of the threads.
  const int was_dynamic = omp_get_dynamic();
  if (was_dynamic != 0) omp_set_dynamic(0);
  const int levels = omp_get_max_active_levels();
  const bool lacks_level = omp_get_active_level() >= levels;
  if (lacks_level) omp_set_max_active_levels(levels + 1);
  const int asked = count_;
  int given = asked;
#pragma omp parallel num_threads(asked) firstprivate(call, task, first_worker, asked)
  {
    if (omp_get_num_threads() == asked)
      work(call, task, first_worker, omp_get_thread_num());
    else if (omp_get_thread_num() == 0)
      given = omp_get_num_threads();
  }
  if (lacks_level) omp_set_max_active_levels(levels);
  if (was_dynamic != 0) omp_set_dynamic(1);
  if (given != asked) raise("OpenMP gave %d of %d threads; raise OMP_THREAD_LIMIT, or ask for fewer", given, asked);
#endif
}

}  // namespace granum::detail::host

namespace granum::detail {

Reference make_host_instance(Backend backend, int workers) {
  if (workers < 1) raise("an instance of %d threads was asked for; give 1 or more", workers);
  return host::make_instance(backend, workers, 0, host::new_family());
}

constinit thread_local Worker this_worker;

int program_thread_number() noexcept {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_thread_num();
#else
  return 0;
#endif
}

int default_thread_count() noexcept {
  const host::Instance* instance = host::default_of(default_host_backend);
  return instance != nullptr ? instance->workers : 0;
}

}  // namespace granum::detail

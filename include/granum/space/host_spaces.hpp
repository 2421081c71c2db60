// HostSpace and the execution spaces that run on the CPU.
#pragma once

#include <granum/space/space_bases.hpp>

namespace Kokkos {

class Serial;
class OpenMP;
class Threads;

#if defined(KOKKOS_ENABLE_OPENMP)
using DefaultHostExecutionSpace = OpenMP;
#elif defined(KOKKOS_ENABLE_THREADS)
using DefaultHostExecutionSpace = Threads;
#else
using DefaultHostExecutionSpace = Serial;
#endif

class HostSpace;

}  // namespace Kokkos

namespace granum::detail {

// A new instance of a host back end with its own `workers` workers.
Reference make_host_instance(Backend backend, int workers);

namespace adl_barrier {

template <class Self, Backend Kind>
class HostExecutionSpace : public ExecutionSpaceBase<Self, Kind, Kokkos::HostSpace, Kokkos::LayoutRight, std::size_t> {
 public:
  using HostExecutionSpace::ExecutionSpaceBase::ExecutionSpaceBase;

  KOKKOS_FUNCTION static int impl_hardware_thread_id() noexcept {
    KOKKOS_IF_ON_HOST((return Kind == Backend::serial ? 0 : global_worker_rank();))
    KOKKOS_IF_ON_DEVICE((return 0;))
  }
  static int impl_max_hardware_threads() { return HostExecutionSpace::concurrency(); }
  int impl_thread_pool_size() const { return detail::concurrency(this->impl_handle()); }
};

}  // namespace adl_barrier

}  // namespace granum::detail

namespace Kokkos {

struct NewInstance {
  explicit NewInstance() = default;
};

// The CPU's ordinary memory.
class HostSpace : public granum::detail::MemorySpaceBase<HostSpace, granum::detail::MemoryKind::host, std::size_t> {
 public:
  using execution_space = DefaultHostExecutionSpace;
  using device_type = Device<execution_space, HostSpace>;
  static constexpr const char* name() { return "Host"; }
};

// Serial needs nothing of the build, so it is there even where KOKKOS_ENABLE_SERIAL is not defined.
class Serial : public granum::detail::HostExecutionSpace<Serial, granum::detail::Backend::serial> {
 public:
  using device_type = Device<Serial, HostSpace>;
  using HostExecutionSpace::HostExecutionSpace;
  Serial() = default;
  explicit Serial(NewInstance)
      : HostExecutionSpace(granum::detail::make_host_instance(granum::detail::Backend::serial, 1)) {}
  static constexpr const char* name() { return "Serial"; }
};

#ifdef KOKKOS_ENABLE_OPENMP
// Runs kernels on OpenMP's threads.
class OpenMP : public granum::detail::HostExecutionSpace<OpenMP, granum::detail::Backend::openmp> {
 public:
  using device_type = Device<OpenMP, HostSpace>;
  using HostExecutionSpace::HostExecutionSpace;
  OpenMP() = default;
  explicit OpenMP(int threads)
      : HostExecutionSpace(granum::detail::make_host_instance(granum::detail::Backend::openmp, threads)) {}
  static constexpr const char* name() { return "OpenMP"; }
};
#endif

#ifdef KOKKOS_ENABLE_THREADS
// Runs kernels on the library's own pool of threads.
class Threads : public granum::detail::HostExecutionSpace<Threads, granum::detail::Backend::threads> {
 public:
  using device_type = Device<Threads, HostSpace>;
  using HostExecutionSpace::HostExecutionSpace;
  static constexpr const char* name() { return "Threads"; }
};
#endif

}  // namespace Kokkos

// Execution space instances as the compiled library sees them.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string_view>

#include <granum/runtime/reference.hpp>

namespace granum::detail {

// The values are those of Kokkos::Tools::Experimental::DeviceType.
enum class Backend : std::uint8_t { serial = 0, openmp = 1, gpu = GRANUM_GPU_TOOL_ID, threads = 6 };

#if defined(KOKKOS_ENABLE_OPENMP)
inline constexpr Backend default_host_backend = Backend::openmp;
#elif defined(KOKKOS_ENABLE_THREADS)
inline constexpr Backend default_host_backend = Backend::threads;
#else
inline constexpr Backend default_host_backend = Backend::serial;
#endif

// Names an instance without owning it. A null `instance` is the back end's default one.
struct InstanceHandle {
  Backend backend = default_host_backend;
  Counted* instance = nullptr;
};

// A tool id packs the back end, the device and the instance, from the top bit down.
inline constexpr int device_id_bits = 7;
inline constexpr int instance_id_bits = 17;
std::uint32_t tool_id(InstanceHandle handle) noexcept;

// Returns -1 for a host instance and for the default GPU instance.
int device_of(InstanceHandle handle) noexcept;
int concurrency(InstanceHandle handle);
void fence(InstanceHandle handle, std::string_view label);
void describe(InstanceHandle handle, std::ostream& out, bool verbose);

// Fills `parts` with `count` new instances that share the resources of `whole` by weight.
void partition(InstanceHandle whole, const double* weights, int count, Reference* parts);

// What a host thread knows about the kernel that it is running.
struct Worker {
  bool in_kernel = false;
  bool in_serial_kernel = false;  // true if all the kernels that it is in are Serial ones
  int rank = 0;                   // among the kernel's workers
  int global_rank = 0;            // among the workers of the whole back end
};
// This is declared here, and not hidden behind a call, so that the compiler can read it once before a loop.
extern constinit thread_local Worker this_worker;

// The calling thread's number in the program's own OpenMP region, or 0 outside one.
[[gnu::pure]] int program_thread_number() noexcept;

inline int worker_rank() noexcept { return this_worker.in_kernel ? this_worker.rank : program_thread_number(); }
inline int global_worker_rank() noexcept {
  return this_worker.in_kernel ? this_worker.global_rank : program_thread_number();
}
inline bool in_host_kernel() noexcept { return this_worker.in_kernel; }

}  // namespace granum::detail

namespace Kokkos {

// Waits for all work on all instances.
void fence(std::string_view label = "Kokkos::fence: Unnamed Global Fence");

}  // namespace Kokkos

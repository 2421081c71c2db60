// Sends each request about an instance to the host side or the GPU side.
#include <granum/runtime/instance.hpp>

#include <cmath>
#include <ostream>
#include <span>

#include <granum/base/failure.hpp>
#include <granum/runtime/activity.hpp>
#include <granum/runtime/startup.hpp>
#include <granum/space/spaces.hpp>

#include "checked/checked.hpp"
#include "core/backends.hpp"
#include "gpu/device.hpp"
#include "host/workers.hpp"
#include "memory/blocks.hpp"
#include "settings/variables.hpp"

namespace granum::detail {
namespace {

bool on_gpu(InstanceHandle handle) { return has_gpu && handle.backend == Backend::gpu; }

// The tool id that stands for all instances of a back end.
constexpr std::uint32_t root_id(Backend backend) {
  return static_cast<std::uint32_t>(backend) << (device_id_bits + instance_id_bits);
}

void fence_everything(std::string_view label) {
  if constexpr (is_checked) checked::require_host("a fence", label);
  if constexpr (is_checked) checked::advice::note_fence(label);
  // The host is fenced first, because its kernels may still be launching GPU work.
  for (const Backend backend : host::backends) {
    const ScopedActivity activity(Activity::fence, label, root_id(backend));
    host::fence_all(backend);
  }
  if constexpr (has_gpu) {
    const ScopedActivity activity(Activity::fence, label, root_id(Backend::gpu));
    fence_gpus(label);
  }
}

}  // namespace

const char* name_of(Backend backend) noexcept {
  if (backend == Backend::gpu) return Kokkos::DefaultExecutionSpace::name();
  return backend == Backend::serial ? "Serial" : backend == Backend::openmp ? "OpenMP" : "Threads";
}

std::uint32_t InstanceBase::next_number() {
  static std::atomic<std::uint32_t> next{default_number + 1};
  return next++;
}

std::uint32_t tool_id(InstanceHandle handle) noexcept {
  const auto* instance = static_cast<const InstanceBase*>(handle.instance);
  const int device = !on_gpu(handle) ? 0 : instance != nullptr ? instance->device : Kokkos::device_id();
  const std::uint32_t number = instance != nullptr ? instance->number : InstanceBase::default_number;
  return root_id(handle.backend) | std::max(device, 0) << instance_id_bits | number % (1U << instance_id_bits);
}

int device_of(InstanceHandle handle) noexcept {
  return handle.instance != nullptr ? static_cast<const InstanceBase*>(handle.instance)->device : -1;
}

int concurrency(InstanceHandle handle) {
  if constexpr (has_gpu)
    if (on_gpu(handle)) return gpu::instance_of({handle, "concurrency"}).device_state.limits.resident_threads();
  return host::instance_of({handle, "concurrency"}).workers;
}

void fence(InstanceHandle handle, std::string_view label) {
  const ScopedActivity activity(Activity::fence, {handle, label});
  if (!Kokkos::is_initialized()) return;
  if constexpr (is_checked)
    if (on_gpu(handle)) checked::advice::note_fence(label);
  if (!on_gpu(handle))
    host::fence(host::instance_of({handle, label}));
  else if constexpr (has_gpu)
    gpu::fence(handle, label);
}

void describe(InstanceHandle handle, std::ostream& out, bool verbose) {
  if (!on_gpu(handle))
    host::describe(host::instance_of({handle, "print_configuration"}), out);
  else if constexpr (has_gpu)
    gpu::describe(handle, out, verbose);
}

void partition(InstanceHandle whole, const double* weights, int count, Reference* parts) {
  const std::span shares(weights, count);
  for (const double weight : shares)
    if (!std::isfinite(weight) || weight < 0)
      raise("partition_space: a weight is %g; give weights of 0 or more", weight);
  if (!on_gpu(whole))
    host::partition(host::instance_of({whole, "partition_space"}), shares, parts);
  else if constexpr (has_gpu)
    for (int i = 0; i < count; ++i) parts[i] = gpu::make_instance(gpu::instance_of({whole, "partition_space"}).device);
}

int count_devices() noexcept {
  if constexpr (has_gpu) return gpu::vendor::count_devices();
  return -1;
}

std::string why_no_device() {
  if constexpr (has_gpu) return gpu::vendor::why_no_device();
  return "this build has no GPU back end";
}

void start_backends(int threads, [[maybe_unused]] int device) {
  if constexpr (is_checked) checked::read_settings();
  is_plain_mode = switch_variable("GRANUM_PLAIN");
  start_cache();
  host::start(threads);
  if constexpr (has_gpu) gpu::start(device);
}

void stop_backends() {
  Kokkos::fence("Kokkos::finalize: all work ends");
  stop_cache();
  if constexpr (has_gpu) gpu::stop();
  host::stop();
}

void describe_backends(std::ostream& out, [[maybe_unused]] bool verbose) {
  host::describe_defaults(out);
  if constexpr (has_gpu) gpu::describe({Backend::gpu}, out, verbose);
}

}  // namespace granum::detail

void Kokkos::fence(std::string_view label) { granum::detail::fence_everything(label); }

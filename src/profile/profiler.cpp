// The built-in profiler's hooks, which turn events into spans.
#include "profile/profiler.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <optional>
#include <utility>

#include <granum/runtime/tools.hpp>
#include <granum/utility/timer.hpp>

#include "core/backends.hpp"
#include "gpu/specializer.hpp"
#include "profile/gpu_clock.hpp"
#include "profile/idle_time.hpp"
#include "profile/kernel_names.hpp"
#include "profile/report.hpp"
#include "profile/trace.hpp"
#include "settings/mpi_rank.hpp"
#include "settings/variables.hpp"
#include "tools/tools.hpp"

namespace granum::detail::profile {
namespace {

namespace Hooks = Kokkos::Tools::Experimental;
using Kokkos::Tools::SpaceHandle;

unsigned thread_number() {
  static std::atomic<unsigned> next;
  thread_local const unsigned number = next++;
  return number;
}

struct Profiler {
  void add(const Span& span) {
    if (trace) trace->add(span);
    if (span.node == nullptr) return;
    ++span.node->calls;
    if (span.kind == Kind::region) return;
    span.node->own_seconds += span.seconds;
    if (span.kind != Kind::fence) idle.add_work(span);
  }

  const Kokkos::Timer clock;
  const std::chrono::duration<double> started = std::chrono::system_clock::now().time_since_epoch();
  const std::optional<int> rank = world_mpi_rank();
  const unsigned main_thread = thread_number();
  bool prints = false;
  std::optional<Trace> trace;
  std::optional<OutputFile> json;

  std::mutex mutex;
  Tree tree;
  Tree fences;
  IdleTime idle{tree.root()};
  KernelNames names;
  TrafficByRoute traffic;
  UseBySpace memory;
};

Profiler* profiler = nullptr;

// A span that has begun and not ended. Each thread keeps a stack of them as a linked list. A thread_local container
// would not do, because the main thread's is destroyed before an atexit handler can call finalize.
struct OpenSpan {
  Span span;
  OpenSpan* outer;
  Node* region;              // the innermost one, which may be this span
  bool is_in_work;           // whether this span or an outer one is a kernel or a copy
  double inner_seconds = 0;  // that this thread has spent in regions, kernels and copies within it
  InstanceHandle handle = {};
  gpu_clock::Mark* started = nullptr;
};
thread_local OpenSpan* innermost = nullptr;

Node& current_region() { return innermost != nullptr ? *innermost->region : profiler->tree.root(); }

// Gives the span its place in a tree. The caller holds the mutex.
void place(OpenSpan& open) {
  Span& span = open.span;
  if (span.kind == Kind::fence) {
    span.node = &profiler->fences.child(profiler->fences.root(), span);
  } else if (span.kind == Kind::region) {
    open.region = span.node = &profiler->tree.child(*open.region, span);
    if (span.thread == profiler->main_thread) profiler->idle.enter(span.start, *open.region);
  } else if (!std::exchange(open.is_in_work, true)) {
    span.node = &profiler->tree.child(*open.region, span);
  }
}

void begin(Kind kind, std::string name, std::uint32_t instance) {
  const ReportedWork& work = reported_work();
  const std::lock_guard lock(profiler->mutex);
  if (work.functor != nullptr) name = profiler->names.of(work.functor, work.tag);
  innermost = new OpenSpan{{kind, std::move(name), instance, thread_number(), profiler->clock.seconds()},
                           innermost,
                           &current_region(),
                           innermost != nullptr && innermost->is_in_work};
  place(*innermost);
  if constexpr (gpu_clock::exists) {
    gpu_clock::push_label(innermost->span.name.c_str());
    const bool on_gpu = work.handle != nullptr && work.handle->backend == Backend::gpu && Kokkos::device_id() >= 0;
    if (kind == Kind::fence || !on_gpu) return;
    innermost->handle = *work.handle;
    innermost->started = gpu_clock::start(*work.handle);
  }
}

// Idle time follows the main thread, so the regions of any other go by that thread's own clock.
void leave_region(const OpenSpan& open) {
  if (open.span.thread == profiler->main_thread)
    profiler->idle.enter(open.span.start + open.span.seconds, current_region());
  else
    open.region->own_seconds += open.span.seconds - open.inner_seconds;
}

void end(Kind kind) try {
  // A program may pop a region that it never pushed, or replace one hook of a pair.
  if (innermost == nullptr || innermost->span.kind != kind) return;
  const std::unique_ptr<OpenSpan> open(std::exchange(innermost, innermost->outer));
  open->span.seconds = profiler->clock.seconds() - open->span.start;
  const std::lock_guard lock(profiler->mutex);
  if (kind != Kind::fence && innermost != nullptr) innermost->inner_seconds += open->span.seconds;
  if (kind == Kind::region) leave_region(*open);
  if constexpr (gpu_clock::exists) {
    gpu_clock::pop_label();
    if (open->started != nullptr) {
      for (const Span& done : gpu_clock::stop(open->handle, open->started, std::move(open->span))) profiler->add(done);
      return;
    }
  }
  profiler->add(open->span);
} catch (const std::bad_alloc&) {
  // Destructors call this, so it must not throw. The span is dropped.
}

template <Kind K>
void on_begin(const char* label, std::uint32_t instance, std::uint64_t*) {
  begin(K, label, instance);
}
template <Kind K, class... Id>
void on_end(Id...) {
  end(K);
}

void on_copy(SpaceHandle to_space, const char* to, const void* to_data, SpaceHandle from_space, const char* from,
             const void* from_data, std::uint64_t bytes) {
  const InstanceHandle* const handle = reported_work().handle;
  begin(Kind::copy, std::string(from) + " to " + to, tool_id(handle != nullptr ? *handle : InstanceHandle()));
  // A fill is reported as a copy from this label, and moves one value.
  if (std::string_view(from) == "Scalar") return;
  // A View that is its own mirror, or one with no memory, moves nothing either.
  if (to_data == from_data || to_data == nullptr || from_data == nullptr) return;
  const std::lock_guard lock(profiler->mutex);
  Traffic& traffic = profiler->traffic[{from_space.name, to_space.name}];
  ++traffic.calls;
  traffic.bytes += bytes;
}

void on_allocate(SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
  const std::lock_guard lock(profiler->mutex);
  profiler->memory[space.name].allocate(label, bytes);
}

void on_deallocate(SpaceHandle space, const char*, const void*, std::uint64_t bytes) {
  const std::lock_guard lock(profiler->mutex);
  profiler->memory[space.name].deallocate(bytes);
}

void on_finalize() {
  while (innermost != nullptr) end(innermost->span.kind);
  const std::unique_ptr<Profiler> ending(std::exchange(profiler, nullptr));
  if constexpr (gpu_clock::exists)
    for (const Span& done : gpu_clock::finish()) ending->add(done);
  const double seconds = ending->clock.seconds();
  Report report{ending->rank,
                ending->started.count(),
                seconds,
                ending->idle.finish(seconds),
                ending->tree.rows(),
                ending->fences.rows(),
                std::move(ending->traffic),
                std::move(ending->memory),
                ending->names.ids()};
  if constexpr (gpu::specializer::exists) report.specialized = gpu::specializer::outcomes();
  if (ending->prints) std::fputs(text_of(report).c_str(), stderr);
  if (ending->json) *ending->json << json_of(report);
}

void set_hooks() {
  Hooks::set_request_tool_settings_callback(
      [](std::uint32_t, Hooks::ToolSettings* settings) { settings->requires_global_fencing = false; });
  Hooks::set_begin_parallel_for_callback(on_begin<Kind::parallel_for>);
  Hooks::set_end_parallel_for_callback(on_end<Kind::parallel_for>);
  Hooks::set_begin_parallel_reduce_callback(on_begin<Kind::parallel_reduce>);
  Hooks::set_end_parallel_reduce_callback(on_end<Kind::parallel_reduce>);
  Hooks::set_begin_parallel_scan_callback(on_begin<Kind::parallel_scan>);
  Hooks::set_end_parallel_scan_callback(on_end<Kind::parallel_scan>);
  Hooks::set_begin_fence_callback(on_begin<Kind::fence>);
  Hooks::set_end_fence_callback(on_end<Kind::fence>);
  Hooks::set_push_region_callback([](const char* name) { begin(Kind::region, name, 0); });
  Hooks::set_pop_region_callback(on_end<Kind::region>);
  Hooks::set_begin_deep_copy_callback(on_copy);
  Hooks::set_end_deep_copy_callback(on_end<Kind::copy>);
  Hooks::set_allocate_data_callback(on_allocate);
  Hooks::set_deallocate_data_callback(on_deallocate);
  Hooks::set_finalize_callback(on_finalize);
}

bool belongs_to(std::uint32_t instance, Backend backend) {
  return Hooks::identifier_from_devid(instance).type == static_cast<Hooks::DeviceType>(backend);
}

}  // namespace

bool is_gpu_instance(std::uint32_t instance) { return has_gpu && belongs_to(instance, Backend::gpu); }

const char* backend_name(std::uint32_t instance) {
  for (const Backend backend : {Backend::serial, Backend::openmp, Backend::threads})
    if (belongs_to(instance, backend)) return name_of(backend);
  return is_gpu_instance(instance) ? name_of(Backend::gpu) : "Unknown";
}

std::string_view name_of_running_kernel() { return innermost != nullptr ? std::string_view(innermost->span.name) : ""; }

void install() {
  const std::filesystem::path trace = text_variable("GRANUM_PROFILE");
  const std::filesystem::path json = text_variable("GRANUM_PROFILE_JSON");
  const bool traces = trace.extension() == ".json";
  const bool prints = traces || switch_variable("GRANUM_PROFILE", "a file name that ends in .json, or ");
  if (!json.empty() && (json.extension() != ".json" || json.lexically_normal() == trace.lexically_normal()))
    fail("initialize: GRANUM_PROFILE_JSON=\"%s\" needs a file name that ends in .json, and is not GRANUM_PROFILE's",
         json.c_str());
  if (!prints && json.empty()) return;
  if (Kokkos::Tools::profileLibraryLoaded())
    return warn("initialize: GRANUM_PROFILE is ignored, because another tool has the hooks; use one at a time");

  profiler = new Profiler;
  profiler->prints = prints;
  if (traces) profiler->trace.emplace(trace, profiler->rank);
  if (!json.empty()) profiler->json.emplace("GRANUM_PROFILE_JSON", json, profiler->rank);
  set_hooks();
}

}  // namespace granum::detail::profile

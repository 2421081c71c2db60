// Reports the library's own kernels, fences, allocations and copies to the hooks.
#include <granum/runtime/activity.hpp>

#include <exception>

#include <granum/runtime/tools.hpp>

#include "tools/hooks.hpp"
#include "tools/tools.hpp"
#include "tools/type_names.hpp"

namespace granum::detail {
namespace {

using Kokkos::Tools::make_space_handle;
using tools::call, tools::fence_if_needed, tools::hooks;

thread_local ReportedWork work_in_hook;

// Calls the hook so that reported_work() returns `work` while it runs.
template <class Hook, class... Args>
void call_with(const ReportedWork& work, Hook hook, Args... args) {
  work_in_hook = work;
  call(hook, args...);
  work_in_hook = {};
}

struct HookPair {
  Kokkos::Tools::beginFunction begin;
  Kokkos::Tools::endFunction end;
};

HookPair hooks_for(Activity activity) {
  switch (activity) {
    case Activity::parallel_for:
      return {hooks.begin_parallel_for, hooks.end_parallel_for};
    case Activity::parallel_reduce:
      return {hooks.begin_parallel_reduce, hooks.end_parallel_reduce};
    case Activity::parallel_scan:
      return {hooks.begin_parallel_scan, hooks.end_parallel_scan};
    case Activity::fence:
      break;
  }
  return {hooks.begin_fence, hooks.end_fence};
}

void report_begin(Activity activity, const std::string& name, std::uint32_t device_id, const ReportedWork& work,
                  std::uint64_t* id) {
  const auto hook = hooks_for(activity).begin;
  if (!hook) return;
  if (activity != Activity::fence) fence_if_needed();
  call_with(work, hook, name.c_str(), device_id, id);
}

}  // namespace

const ReportedWork& reported_work() { return work_in_hook; }

ScopedActivity::ScopedActivity(Activity activity, std::string_view label, std::uint32_t device_id)
    : activity_(activity), reported_(tools_listening) {
  if (reported_) report_begin(activity, std::string(label), device_id, {}, &id_);
}

ScopedActivity::ScopedActivity(Activity activity, const Dispatch& dispatch, TypeNamer functor, TypeNamer tag)
    : activity_(activity), reported_(tools_listening) {
  if (!reported_) return;
  ReportedWork work{&dispatch.handle};
  std::string name(dispatch.label);
  if (name.empty() && functor != nullptr) {
    work.functor = functor;
    if (type_name(tag()) != "void") work.tag = tag;
    name = type_name(functor());
    if (work.tag != nullptr) name.append("/").append(type_name(tag()));
  }
  report_begin(activity, name, tool_id(dispatch.handle), work, &id_);
}

ScopedActivity::~ScopedActivity() {
  const auto hook = reported_ ? hooks_for(activity_).end : nullptr;
  if (!hook) return;
  try {
    if (activity_ != Activity::fence) fence_if_needed();
  } catch (const std::exception& error) {
    // A destructor cannot throw. A GPU fault persists, so the program's own next fence throws it.
    warn("the fence that ends a kernel for the tool failed: %s", error.what());
  }
  hook(id_);
}

void report_allocation(const ReportedMemory& memory, std::size_t bytes) {
  call(hooks.allocate_data, make_space_handle(memory.space), memory.label, memory.data, bytes);
}

void report_deallocation(const ReportedMemory& memory, std::size_t bytes) {
  call(hooks.deallocate_data, make_space_handle(memory.space), memory.label, memory.data, bytes);
}

void report_copy_begin(const ReportedMemory& to, const ReportedMemory& from, std::size_t bytes, InstanceHandle handle) {
  call_with({&handle}, hooks.begin_deep_copy, make_space_handle(to.space), to.label, to.data,
            make_space_handle(from.space), from.label, from.data, bytes);
}

void report_copy_end() { call(hooks.end_deep_copy); }

}  // namespace granum::detail

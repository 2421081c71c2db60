// What start-up and the built-in profiler need from the tool interface.
#pragma once

#include <granum/base/failure.hpp>
#include <granum/runtime/activity.hpp>
#include <granum/runtime/instance.hpp>
#include <granum/runtime/startup.hpp>

namespace granum::detail {

inline constexpr const char* kokkos_version =
    GRANUM_QUOTE(KOKKOS_VERSION_MAJOR) "." GRANUM_QUOTE(KOKKOS_VERSION_MINOR) "." GRANUM_QUOTE(KOKKOS_VERSION_PATCH);

// Loads the tool library, if one is named, and calls the start-up hooks. `program` may be null.
void start_tools(const Kokkos::InitializationSettings& settings, const char* program);
// Lets the tool write its report, then removes every hook.
void stop_tools();

// What a begin hook's own arguments do not tell.
struct ReportedWork {
  const InstanceHandle* handle = nullptr;  // the instance that does it, if any
  // These are set only for a kernel with no label.
  TypeNamer functor = nullptr;
  TypeNamer tag = nullptr;  // null if it has none
};
const ReportedWork& reported_work();

}  // namespace granum::detail

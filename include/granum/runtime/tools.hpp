// The interface to profiling and debugging tools: the hooks they set and the events a program sends them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <granum/runtime/instance.hpp>

#define KOKKOSP_INTERFACE_VERSION 20240906

// Tools are built apart from the library, so the names and layouts of these structs are fixed.

struct Kokkos_Profiling_KokkosPDeviceInfo {
  std::size_t deviceID;
};

struct Kokkos_Profiling_SpaceHandle {
  char name[64];
};

struct Kokkos_Tools_ToolSettings {
  bool requires_global_fencing;
  bool reserved[255];
};

struct Kokkos_Tools_ToolProgrammingInterface {
  void (*fence)(std::uint32_t device_id);
  void (*reserved[31])();
};

namespace Kokkos::Tools {

using KokkosPDeviceInfo = Kokkos_Profiling_KokkosPDeviceInfo;
using SpaceHandle = Kokkos_Profiling_SpaceHandle;

using initFunction = void (*)(int position, std::uint64_t version, std::uint32_t devices, KokkosPDeviceInfo*);
using finalizeFunction = void (*)();
using parseArgsFunction = void (*)(int argc, char** argv);
using printHelpFunction = void (*)(char* program);
using beginFunction = void (*)(const char* label, std::uint32_t device_id, std::uint64_t* id);
using endFunction = void (*)(std::uint64_t id);
using beginFenceFunction = beginFunction;
using endFenceFunction = endFunction;
using pushFunction = void (*)(const char* name);
using popFunction = void (*)();
using allocateDataFunction = void (*)(SpaceHandle, const char* label, const void* data, std::uint64_t bytes);
using deallocateDataFunction = allocateDataFunction;
using createProfileSectionFunction = void (*)(const char* name, std::uint32_t* id);
using startProfileSectionFunction = void (*)(std::uint32_t id);
using stopProfileSectionFunction = startProfileSectionFunction;
using destroyProfileSectionFunction = startProfileSectionFunction;
using profileEventFunction = void (*)(const char* name);
using beginDeepCopyFunction = void (*)(SpaceHandle, const char* to_label, const void* to, SpaceHandle,
                                       const char* from_label, const void* from, std::uint64_t bytes);
using endDeepCopyFunction = void (*)();
using dualViewSyncFunction = void (*)(const char* label, const void* data, bool device_side);
using dualViewModifyFunction = dualViewSyncFunction;
using declareMetadataFunction = void (*)(const char* key, const char* value);

namespace Experimental {

using ToolSettings = Kokkos_Tools_ToolSettings;
using ToolProgrammingInterface = Kokkos_Tools_ToolProgrammingInterface;
using provideToolProgrammingInterfaceFunction = void (*)(std::uint32_t count, ToolProgrammingInterface);
using requestToolSettingsFunction = void (*)(std::uint32_t count, ToolSettings*);

}  // namespace Experimental
}  // namespace Kokkos::Tools

// Every hook, in the order of EventSet: its type, its member, the X of set_X_callback and the X of kokkosp_X.
// clang-format off
#define GRANUM_TOOL_HOOKS(HOOK)                                                                                  \
  HOOK(initFunction, init, init, init_library)                                                                   \
  HOOK(finalizeFunction, finalize, finalize, finalize_library)                                                   \
  HOOK(parseArgsFunction, parse_args, parse_args, parse_args)                                                    \
  HOOK(printHelpFunction, print_help, print_help, print_help)                                                    \
  HOOK(beginFunction, begin_parallel_for, begin_parallel_for, begin_parallel_for)                                \
  HOOK(endFunction, end_parallel_for, end_parallel_for, end_parallel_for)                                        \
  HOOK(beginFunction, begin_parallel_reduce, begin_parallel_reduce, begin_parallel_reduce)                       \
  HOOK(endFunction, end_parallel_reduce, end_parallel_reduce, end_parallel_reduce)                               \
  HOOK(beginFunction, begin_parallel_scan, begin_parallel_scan, begin_parallel_scan)                             \
  HOOK(endFunction, end_parallel_scan, end_parallel_scan, end_parallel_scan)                                     \
  HOOK(pushFunction, push_region, push_region, push_profile_region)                                              \
  HOOK(popFunction, pop_region, pop_region, pop_profile_region)                                                  \
  HOOK(allocateDataFunction, allocate_data, allocate_data, allocate_data)                                        \
  HOOK(deallocateDataFunction, deallocate_data, deallocate_data, deallocate_data)                                \
  HOOK(createProfileSectionFunction, create_profile_section, create_profile_section, create_profile_section)     \
  HOOK(startProfileSectionFunction, start_profile_section, start_profile_section, start_profile_section)         \
  HOOK(stopProfileSectionFunction, stop_profile_section, stop_profile_section, stop_profile_section)             \
  HOOK(destroyProfileSectionFunction, destroy_profile_section, destroy_profile_section, destroy_profile_section) \
  HOOK(profileEventFunction, profile_event, profile_event, profile_event)                                        \
  HOOK(beginDeepCopyFunction, begin_deep_copy, begin_deep_copy, begin_deep_copy)                                 \
  HOOK(endDeepCopyFunction, end_deep_copy, end_deep_copy, end_deep_copy)                                         \
  HOOK(beginFenceFunction, begin_fence, begin_fence, begin_fence)                                                \
  HOOK(endFenceFunction, end_fence, end_fence, end_fence)                                                        \
  HOOK(dualViewSyncFunction, sync_dual_view, dual_view_sync, dual_view_sync)                                     \
  HOOK(dualViewModifyFunction, modify_dual_view, dual_view_modify, dual_view_modify)                             \
  HOOK(declareMetadataFunction, declare_metadata, declare_metadata, declare_metadata)                            \
  HOOK(Experimental::provideToolProgrammingInterfaceFunction, provide_tool_programming_interface,                \
       provide_tool_programming_interface, provide_tool_programming_interface)                                   \
  HOOK(Experimental::requestToolSettingsFunction, request_tool_settings, request_tool_settings,                  \
       request_tool_settings)
// clang-format on

struct Kokkos_Profiling_EventSet {
#define GRANUM_HOOK_MEMBER(Type, member, setter, symbol) Kokkos::Tools::Type member;
  GRANUM_TOOL_HOOKS(GRANUM_HOOK_MEMBER)
#undef GRANUM_HOOK_MEMBER
  // The tuning hooks, which are never called, and room for more.
  void (*reserved[247])();
};

// Some libraries declare pushRegion and popRegion themselves, which fixes this namespace and std::string.
namespace Kokkos::Profiling {

using Tools::allocateDataFunction, Tools::deallocateDataFunction;
using Tools::beginDeepCopyFunction, Tools::endDeepCopyFunction;
using Tools::beginFunction, Tools::endFunction, Tools::pushFunction, Tools::popFunction, Tools::profileEventFunction;
using Tools::createProfileSectionFunction, Tools::destroyProfileSectionFunction;
using Tools::initFunction, Tools::finalizeFunction, Tools::parseArgsFunction, Tools::printHelpFunction;
using Tools::KokkosPDeviceInfo, Tools::SpaceHandle;
using Tools::startProfileSectionFunction, Tools::stopProfileSectionFunction;

// Whether any hook is set, by a library or in process.
bool profileLibraryLoaded();

// Cuts the name to 63 characters.
SpaceHandle make_space_handle(const char* name);

void beginParallelFor(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void beginParallelReduce(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void beginParallelScan(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void beginFence(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void endParallelFor(std::uint64_t id);
void endParallelReduce(std::uint64_t id);
void endParallelScan(std::uint64_t id);
void endFence(std::uint64_t id);

void pushRegion(const std::string& name);
void popRegion();
void markEvent(const std::string& name);
void declareMetadata(const std::string& key, const std::string& value);

void createProfileSection(const std::string& name, std::uint32_t* id);
void startSection(std::uint32_t id);
void stopSection(std::uint32_t id);
void destroyProfileSection(std::uint32_t id);

void allocateData(SpaceHandle space, const std::string& label, const void* data, std::uint64_t bytes);
void deallocateData(SpaceHandle space, const std::string& label, const void* data, std::uint64_t bytes);
void beginDeepCopy(SpaceHandle to_space, const std::string& to_label, const void* to, SpaceHandle from_space,
                   const std::string& from_label, const void* from, std::uint64_t bytes);
void endDeepCopy();
void syncDualView(const std::string& label, const void* data, bool to_device);
void modifyDualView(const std::string& label, const void* data, bool on_device);

class [[nodiscard]] ScopedRegion {
 public:
  [[nodiscard]] explicit ScopedRegion(const std::string& name) { pushRegion(name); }
  ~ScopedRegion() { popRegion(); }
  ScopedRegion(const ScopedRegion&) = delete;
  ScopedRegion& operator=(const ScopedRegion&) = delete;
};

class [[nodiscard]] ProfilingSection {
 public:
  [[nodiscard]] explicit ProfilingSection(const std::string& name) { createProfileSection(name, &id_); }
  ~ProfilingSection() { destroyProfileSection(id_); }
  ProfilingSection(const ProfilingSection&) = delete;
  ProfilingSection& operator=(const ProfilingSection&) = delete;

  void start() { startSection(id_); }
  void stop() { stopSection(id_); }

 private:
  std::uint32_t id_ = 0;
};

}  // namespace Kokkos::Profiling

namespace Kokkos::Tools {

using Profiling::allocateData, Profiling::deallocateData, Profiling::beginDeepCopy, Profiling::endDeepCopy;
using Profiling::beginParallelFor, Profiling::beginParallelReduce, Profiling::beginParallelScan, Profiling::beginFence;
using Profiling::createProfileSection, Profiling::startSection, Profiling::stopSection;
using Profiling::destroyProfileSection;
using Profiling::endParallelFor, Profiling::endParallelReduce, Profiling::endParallelScan, Profiling::endFence;
using Profiling::profileLibraryLoaded, Profiling::make_space_handle;
using Profiling::pushRegion, Profiling::popRegion, Profiling::markEvent, Profiling::declareMetadata;
using Profiling::syncDualView, Profiling::modifyDualView;

namespace Experimental {

using EventSet = Kokkos_Profiling_EventSet;

// Change hooks only while no other thread is in the library. A null pointer removes a hook.
#define GRANUM_HOOK_SETTER(Type, member, setter, symbol) void set_##setter##_callback(Tools::Type hook);
GRANUM_TOOL_HOOKS(GRANUM_HOOK_SETTER)
#undef GRANUM_HOOK_SETTER

EventSet get_callbacks();
void set_callbacks(EventSet callbacks);

// Pausing sets all hooks aside. Resuming puts them back in place of any set meanwhile.
void pause_tools();
void resume_tools();

enum class DeviceType { Serial, OpenMP, Cuda, HIP, OpenMPTarget, HPX, Threads, SYCL, OpenACC, Unknown };

struct ExecutionSpaceIdentifier {
  DeviceType type;
  std::uint32_t device_id;
  std::uint32_t instance_id;
};

template <class Exec>
struct DeviceTypeTraits {
  static constexpr DeviceType id = static_cast<DeviceType>(Exec::impl_device_type);
};

constexpr DeviceType devicetype_from_uint32t(std::uint32_t type) {
  return type < static_cast<std::uint32_t>(DeviceType::Unknown) ? static_cast<DeviceType>(type) : DeviceType::Unknown;
}

constexpr ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t id) {
  using granum::detail::device_id_bits, granum::detail::instance_id_bits;
  return {devicetype_from_uint32t(id >> (device_id_bits + instance_id_bits)),
          (id >> instance_id_bits) % (1u << device_id_bits), id % (1u << instance_id_bits)};
}

// The id under which a global fence is reported for this back end.
template <class Exec>
constexpr std::uint32_t device_id_root() {
  return Exec::impl_device_type << (granum::detail::device_id_bits + granum::detail::instance_id_bits);
}

template <class Exec>
std::uint32_t device_id(const Exec& exec) {
  return exec.impl_tool_id();
}

}  // namespace Experimental
}  // namespace Kokkos::Tools

namespace Kokkos::Profiling::Experimental {
using namespace Tools::Experimental;
}

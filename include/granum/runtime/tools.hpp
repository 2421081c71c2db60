// The events that a program sends to profiling and debugging tools.
#pragma once

#include <cstdint>
#include <string>

#include <granum/runtime/tool_hooks.hpp>
#include <granum/runtime/tool_ids.hpp>

namespace Kokkos::Tools {

struct InitArguments {
  enum PossiblyUnsetOption { unset, off, on };
  static constexpr const char* unset_string_option = "";
  PossiblyUnsetOption help = unset;
  std::string lib = unset_string_option, args = unset_string_option;
};

// These start and stop the tools alone. Only the first start loads a library, whether here or in Kokkos::initialize.
void initialize(const std::string& library = {});
void initialize(const InitArguments& arguments);
// This one reads the environment and the --kokkos-tools- flags, and leaves argv as it is.
void initialize(int argc, char* argv[]);
void finalize();

// Both take words with the program's name first. printHelp returns whether a tool has a help text.
void parseArgs(const std::string& words);
bool printHelp(const std::string& words);

}  // namespace Kokkos::Tools

// Some libraries declare pushRegion and popRegion themselves, so these must be in this namespace and take std::string.
namespace Kokkos::Profiling {

using Tools::allocateDataFunction, Tools::deallocateDataFunction, Tools::KokkosPDeviceInfo, Tools::SpaceHandle;
using Tools::beginDeepCopyFunction, Tools::endDeepCopyFunction, Tools::profileEventFunction;
using Tools::beginFunction, Tools::endFunction, Tools::pushFunction, Tools::popFunction;
using Tools::createProfileSectionFunction, Tools::destroyProfileSectionFunction;
using Tools::initFunction, Tools::finalizeFunction, Tools::parseArgsFunction, Tools::printHelpFunction;
using Tools::initialize, Tools::finalize, Tools::parseArgs, Tools::printHelp;
using Tools::startProfileSectionFunction, Tools::stopProfileSectionFunction;

// Whether any hook is set, by a tool library or by the program itself.
bool profileLibraryLoaded();

// Truncates the name to 63 characters.
SpaceHandle make_space_handle(const char* name);

void beginParallelFor(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void beginParallelReduce(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void beginParallelScan(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void beginFence(const std::string& label, std::uint32_t device_id, std::uint64_t* id);
void endParallelFor(std::uint64_t id);
void endParallelReduce(std::uint64_t id);
void endParallelScan(std::uint64_t id);
void endFence(std::uint64_t id);

// Begins a named region of the profile, which lasts until popRegion. Regions may nest.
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
using Profiling::createProfileSection, Profiling::startSection, Profiling::stopSection,
    Profiling::destroyProfileSection;
using Profiling::endParallelFor, Profiling::endParallelReduce, Profiling::endParallelScan, Profiling::endFence;
using Profiling::profileLibraryLoaded, Profiling::make_space_handle, Profiling::syncDualView, Profiling::modifyDualView;
using Profiling::pushRegion, Profiling::popRegion, Profiling::markEvent, Profiling::declareMetadata;

}  // namespace Kokkos::Tools

namespace Kokkos::Profiling::Experimental {
using namespace Tools::Experimental;
}

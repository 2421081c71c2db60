// HIP and its memory spaces.
#pragma once

#include <hip/hip_runtime_api.h>

#include <granum/space/host_spaces.hpp>

namespace Kokkos {

class HIP;

// A GPU's own memory, which the host cannot touch.
class HIPSpace : public granum::detail::MemorySpaceBase<HIPSpace, granum::detail::MemoryKind::device, unsigned> {
 public:
  using execution_space = HIP;
  using device_type = Device<HIP, HIPSpace>;
  static constexpr const char* name() { return "HIP"; }
};

// Managed memory. SharedSpace names it portably.
class HIPManagedSpace
    : public granum::detail::MemorySpaceBase<HIPManagedSpace, granum::detail::MemoryKind::managed, unsigned> {
 public:
  using execution_space = HIP;
  using device_type = Device<HIP, HIPManagedSpace>;
  static constexpr const char* name() { return "HIPManaged"; }
};

// Host memory that a GPU reaches too. SharedHostPinnedSpace names it portably.
class HIPHostPinnedSpace
    : public granum::detail::MemorySpaceBase<HIPHostPinnedSpace, granum::detail::MemoryKind::pinned, unsigned> {
 public:
  using execution_space = DefaultHostExecutionSpace;
  using device_type = Device<execution_space, HIPHostPinnedSpace>;
  static constexpr const char* name() { return "HIPHostPinned"; }
};

// Runs kernels on a stream of an AMD GPU.
class HIP
    : public granum::detail::ExecutionSpaceBase<HIP, granum::detail::Backend::gpu, HIPSpace, LayoutLeft, unsigned> {
 public:
  using device_type = Device<HIP, HIPSpace>;
  using impl_native_graph = hipGraph_t;
  using impl_native_graph_exec = hipGraphExec_t;
  using impl_native_graph_node = hipGraphNode_t;
  using ExecutionSpaceBase::ExecutionSpaceBase;

  HIP() = default;
  // Runs on the stream's device. The stream stays the caller's, and must outlive the instance.
  explicit HIP(hipStream_t stream) : HIP(stream, false) {}
  // With `manage_stream`, the last copy of the instance destroys the stream.
  HIP(hipStream_t stream, bool manage_stream);

  static constexpr const char* name() { return "HIP"; }
  hipStream_t hip_stream() const;
  int hip_device() const;
  // Those of the default instance's device.
  static const hipDeviceProp_t& hip_device_prop();

  hipStream_t impl_stream() const { return hip_stream(); }
  int impl_device() const { return hip_device(); }
};

// LAMMPS and SPARTA still use these retired names.
namespace Experimental {
using Kokkos::HIP;
using Kokkos::HIPHostPinnedSpace;
using Kokkos::HIPManagedSpace;
using Kokkos::HIPSpace;
}  // namespace Experimental

}  // namespace Kokkos

namespace granum::detail {

struct GpuSpaces {
  using Execution = Kokkos::HIP;
  using Managed = Kokkos::HIPManagedSpace;
  using Pinned = Kokkos::HIPHostPinnedSpace;
};

// Throws unless `error` is hipSuccess.
void check_hip_call(hipError_t error, const char* call, const char* file, int line);

}  // namespace granum::detail

#define KOKKOS_IMPL_HIP_SAFE_CALL(call) ::granum::detail::check_hip_call(call, #call, __FILE__, __LINE__)

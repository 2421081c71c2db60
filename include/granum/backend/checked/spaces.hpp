// granum::Checked, an emulated GPU that reports GPU-only bugs, and its memory spaces.
#pragma once

#include <granum/space/host_spaces.hpp>

// In namespace granum, these would let a program's unqualified copy(a, b) of two Views find granum::copy.
namespace granum::detail::adl_barrier {

class Checked;

class CheckedSpace : public MemorySpaceBase<CheckedSpace, MemoryKind::device, unsigned> {
 public:
  using execution_space = Checked;
  using device_type = Kokkos::Device<Checked, CheckedSpace>;
  static constexpr const char* name() { return "Checked"; }
};

class CheckedSharedSpace : public MemorySpaceBase<CheckedSharedSpace, MemoryKind::managed, unsigned> {
 public:
  using execution_space = Checked;
  using device_type = Kokkos::Device<Checked, CheckedSharedSpace>;
  static constexpr const char* name() { return "CheckedShared"; }
};

class CheckedHostPinnedSpace : public MemorySpaceBase<CheckedHostPinnedSpace, MemoryKind::pinned, unsigned> {
 public:
  using execution_space = Kokkos::DefaultHostExecutionSpace;
  using device_type = Kokkos::Device<execution_space, CheckedHostPinnedSpace>;
  static constexpr const char* name() { return "CheckedHostPinned"; }
};

// Runs kernels on an emulated GPU, and reports the bugs that only a GPU would show.
class Checked : public ExecutionSpaceBase<Checked, Backend::gpu, CheckedSpace, Kokkos::LayoutLeft, unsigned> {
 public:
  using device_type = Kokkos::Device<Checked, CheckedSpace>;
  using ExecutionSpaceBase::ExecutionSpaceBase;

  // A new instance on device 0 or 1.
  static Checked on_device(int device);
  int device() const;

  static constexpr const char* name() { return "Checked"; }
};

}  // namespace granum::detail::adl_barrier

namespace granum {
using detail::adl_barrier::Checked;
using detail::adl_barrier::CheckedHostPinnedSpace;
using detail::adl_barrier::CheckedSharedSpace;
using detail::adl_barrier::CheckedSpace;
}  // namespace granum

namespace granum::detail {

struct GpuSpaces {
  using Execution = granum::Checked;
  using Managed = granum::CheckedSharedSpace;
  using Pinned = granum::CheckedHostPinnedSpace;
};

}  // namespace granum::detail

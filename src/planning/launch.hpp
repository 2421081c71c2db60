// Chooses the shape of a GPU launch and the memory that it needs. These functions depend only on their arguments, so
// they can be tested without a GPU. They throw if the work cannot be launched.
#pragma once

#include <optional>

#include <granum/runtime/gpu_plans.hpp>
#include <granum/runtime/shapes.hpp>

#include "planning/device_limits.hpp"

namespace granum::detail::gpu {

// The kernel to plan for, and the device that will run it.
struct LaunchTarget {
  const DeviceLimits& device;
  const KernelLimits& kernel;
  std::string_view label;    // for error messages
  bool one_item_per_thread;  // as GRANUM_PLAIN asks
  // A loop may have several shapes to choose among, by timing them. 0 is the one that is usually best. No number gives
  // that one too, and saves counting the others.
  std::optional<int> shape_number;
};

// The sizes of the parts of a ReductionWorkspace, in bytes.
struct ReductionMemory {
  std::size_t slot = 0;          // 0 if the value is in registers
  std::size_t global_slots = 0;  // 0 unless the slots are in global memory
  std::size_t partials = 0;      // 0 for a single block
};

struct BoxLaunch {
  LaunchShape shape;
  TileCounts counts = {};
  ReductionMemory reduction;
  ShapeChoice choice;
};

// In these two, Launch fills in the plan's pointers once it has reserved the bytes.
struct ScanLaunch {
  LaunchShape shape;
  ScanPlan plan = {};
  std::size_t status_bytes = 0;  // 0 for a single block
};

struct LeagueLaunch {
  LaunchShape shape;
  TeamPlan plan = {};
  std::size_t global_scratch_bytes = 0;  // for all blocks together
  ReductionMemory reduction;
  ShapeChoice choice;
};

// Unless the box is empty, `axes` receives box.rank axes. It points into the kernel's argument, which saves a copy.
BoxLaunch plan_box_for(const LaunchTarget& target, const Box& box, Axis* axes);
BoxLaunch plan_box_reduce(const LaunchTarget& target, const Box& box, const ValueSize& value, Axis* axes);
ScanLaunch plan_box_scan(const LaunchTarget& target, const Box& box, const ValueSize& value);
LeagueLaunch plan_league_for(const LaunchTarget& target, const League& league);
LeagueLaunch plan_league_reduce(const LaunchTarget& target, const League& league, const ValueSize& value);

// The answers to team_sizes, team_sizes_within and team_sizes_like in runtime/gpu.hpp. They are 0 if no team fits.
TeamSizes plan_team_sizes(const DeviceLimits& device, const League& league, const KernelLimits& kernel);
TeamSizes plan_team_sizes_within(const DeviceLimits& device, const League& league, int threads);
TeamSizes plan_team_sizes_like(const DeviceLimits& device, const League& league, const KernelLimits& kernel);

}  // namespace granum::detail::gpu

// The compiled half of the GPU engine: launching a kernel, and asking how large its teams can be.
#pragma once

#include <granum/runtime/gpu_plans.hpp>
#include <granum/runtime/shapes.hpp>

namespace granum::detail::gpu {

// Makes a device current for a scope, and then restores the caller's.
class OnDevice {
 public:
  explicit OnDevice(int device) : previous_(enter(device)) {}
  ~OnDevice() { leave(previous_); }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

  // Returns the device to pass to `leave`, which is -1 if there is none to restore.
  static int enter(int device);
  static void leave(int previous) noexcept;

 private:
  int previous_;
};

struct Instance;
struct LaunchTarget;
struct LoadedKernel;
struct ReductionMemory;
class Workspace;

// One launch of one kernel: call one of the plan functions, and then `run`. From the moment that it takes any of the
// instance's working memory until it is destroyed, other host threads that need that memory wait.
class Launch {
 public:
  Launch(const Dispatch& dispatch, const void* kernel);
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  // Each asks src/planning for a plan, and reserves the memory that the plan needs. `axes` receives box.rank axes.
  TileCounts plan_box(const Box& box, Axis* axes);
  TileCounts plan_box(const Box& box, Axis* axes, const ValueSize& value, ReductionWorkspace& reduction);
  ScanPlan plan_scan(const Box& box, const ValueSize& value);
  TeamPlan plan_league(const League& league);
  TeamPlan plan_league(const League& league, const ValueSize& value, ReductionWorkspace& reduction);
  // For a caller that has chosen the shape itself.
  void plan(std::uint32_t blocks, std::uint32_t threads, std::size_t shared_bytes);

  // Returns a copy in device memory that lasts until the kernel has finished.
  const void* upload(const void* data, std::size_t bytes);

  // Does nothing if the plan has no blocks.
  void run(const void* driver, const void* functor);
  // Waits for the kernel, and returns what it left in the mailbox.
  const void* collect();
  // Waits for the kernel, unless it is only being recorded for a graph.
  void wait_unless_recorded();

 private:
  LaunchTarget target() const;
  LaunchTarget target_of_loop() const;
  Workspace& workspace();
  std::uint32_t* reserve_counter();
  char* reserve_scratch(std::size_t bytes);
  ReductionWorkspace reserve_reduction(const ReductionMemory& memory, const ValueSize& value);
  void* reserve_mailbox(std::size_t bytes);
  bool is_recorded() const;

  Instance& instance_;
  std::string_view label_;
  const void* kernel_;
  int previous_device_;
  const LoadedKernel* loaded_ = nullptr;
  LaunchShape shape_;
  ShapeChoice choice_;
  Workspace* workspace_ = nullptr;  // set once the launch holds the instance's lock
};

// The largest and the recommended team size for `kernel`.
TeamSizes team_sizes(InstanceHandle handle, const League& league, const void* kernel);
// The same for any reduction's kernel that can launch `threads` threads.
TeamSizes team_sizes_within(InstanceHandle handle, const League& league, int threads);
// The same for the reduction `kernel`, and for one that has another reducer and so may need a few more registers.
TeamSizes team_sizes_like(InstanceHandle handle, const League& league, const void* kernel);

}  // namespace granum::detail::gpu

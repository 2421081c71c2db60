// Carries out a launch: reserves the memory that its plan needs, queues the kernel, and waits for its result.
#include <granum/base/failure.hpp>

#include "checked/checked.hpp"
#include "gpu/device.hpp"
#include "gpu/graph.hpp"
#include "planning/launch.hpp"
#include "settings/variables.hpp"

namespace granum::detail::gpu {
namespace {

thread_local const Recording* recording = nullptr;

}  // namespace

Recording::Recording(Workspace& memory, std::function<void(const KernelLaunch&)> add)
    : workspace(memory), add_node(std::move(add)) {
  recording = this;
}

Recording::~Recording() { recording = nullptr; }

Launch::Launch(const Dispatch& dispatch, const void* kernel)
    : instance_(instance_of(dispatch)),
      label_(dispatch.label),
      kernel_(kernel),
      previous_device_(OnDevice::enter(instance_.device)) {
  try {
    loaded_ = &instance_.device_state.load(kernel, label_);
  } catch (...) {
    OnDevice::leave(previous_device_);
    throw;
  }
}

Launch::~Launch() {
  if (workspace_ != nullptr) instance_.mutex.unlock();
  OnDevice::leave(previous_device_);
}

LaunchTarget Launch::target() const {
  return {instance_.device_state.limits, loaded_->limits, label_, is_plain_mode, {}};
}

LaunchTarget Launch::target_of_loop() const {
  LaunchTarget loop = target();
  if constexpr (specializer::exists)
    if (loaded_->watched != nullptr && recording == nullptr)
      loop.shape_number = specializer::choose_shape(*loaded_->watched, instance_.stream);
  return loop;
}

TileCounts Launch::plan_box(const Box& box, Axis* axes) {
  if constexpr (is_checked) checked::check_launch(box, label_);
  const BoxLaunch launch = plan_box_for(target_of_loop(), box, axes);
  shape_ = launch.shape;
  choice_ = launch.choice;
  return launch.counts;
}

TileCounts Launch::plan_box(const Box& box, Axis* axes, const ValueSize& value, ReductionWorkspace& reduction) {
  if constexpr (is_checked) checked::check_launch(box, label_);
  const BoxLaunch launch = plan_box_reduce(target(), box, value, axes);
  shape_ = launch.shape;
  reduction = reserve_reduction(launch.reduction, value);
  return launch.counts;
}

ScanPlan Launch::plan_scan(const Box& box, const ValueSize& value) {
  auto [shape, scan, status_bytes] = plan_box_scan(target(), box, value);
  shape_ = shape;
  if (shape_.blocks > 1) {
    scan.epoch = workspace().next_epoch();
    scan.status = reinterpret_cast<std::uint64_t*>(workspace().reserve(Workspace::Part::status, status_bytes, label_));
    scan.tickets = reserve_counter();
  }
  if (value.to_host) scan.mailbox = reserve_mailbox(value.bytes);
  return scan;
}

TeamPlan Launch::plan_league(const League& league) {
  LeagueLaunch launch = plan_league_for(target_of_loop(), league);
  shape_ = launch.shape;
  choice_ = launch.choice;
  if constexpr (is_checked) checked::check_launch(league, target(), static_cast<int>(shape_.threads_x));
  launch.plan.global_scratch = reserve_scratch(launch.global_scratch_bytes);
  return launch.plan;
}

TeamPlan Launch::plan_league(const League& league, const ValueSize& value, ReductionWorkspace& reduction) {
  LeagueLaunch launch = plan_league_reduce(target(), league, value);
  shape_ = launch.shape;
  if constexpr (is_checked) checked::check_launch(league, target(), static_cast<int>(shape_.threads_x));
  launch.plan.global_scratch = reserve_scratch(launch.global_scratch_bytes);
  reduction = reserve_reduction(launch.reduction, value);
  return launch.plan;
}

void Launch::plan(std::uint32_t blocks, std::uint32_t threads, std::size_t shared_bytes) {
  shape_ = {blocks, threads, 1, shared_bytes};
}

// The first call takes the instance's lock, which the destructor releases.
Workspace& Launch::workspace() {
  if (workspace_ == nullptr) {
    std::unique_lock lock(instance_.mutex);
    workspace_ = recording != nullptr ? &recording->workspace : &instance_.workspace();
    lock.release();
  }
  return *workspace_;
}

std::uint32_t* Launch::reserve_counter() {
  return reinterpret_cast<std::uint32_t*>(
      workspace().reserve(Workspace::Part::counters, sizeof(std::uint32_t), label_));
}

char* Launch::reserve_scratch(std::size_t bytes) {
  return bytes != 0 ? workspace().reserve(Workspace::Part::scratch, bytes, label_) : nullptr;
}

ReductionWorkspace Launch::reserve_reduction(const ReductionMemory& memory, const ValueSize& value) {
  ReductionWorkspace reduction = {};
  reduction.slot_bytes = memory.slot;
  if (memory.global_slots != 0)
    reduction.slots = workspace().reserve(Workspace::Part::slots, memory.global_slots, label_);
  if (shape_.blocks > 1) {
    reduction.partials = workspace().reserve(Workspace::Part::partials, memory.partials, label_);
    reduction.finished_blocks = reserve_counter();
  }
  if (value.to_host) reduction.mailbox = reserve_mailbox(value.bytes);
  return reduction;
}

bool Launch::is_recorded() const { return recording != nullptr || vendor::capture_of(instance_.stream) != 0; }

void* Launch::reserve_mailbox(std::size_t bytes) {
  if (is_recorded())
    raise(
        "kernel \"%s\" would return its result to the host from within a graph or a capture; give it a View that the "
        "GPU can write",
        std::string(label_).c_str());
  workspace();  // The same lock guards the mailbox.
  return instance_.reserve_mailbox(bytes, label_);
}

const void* Launch::upload(const void* data, std::size_t bytes) {
  const void* const copy = workspace().upload(data, bytes, label_);
  if (recording == nullptr) instance_.finish_with_pageable(label_);
  return copy;
}

void Launch::run(const void* driver, const void* functor) {
  if (shape_.blocks == 0) return;
  void* arguments[] = {const_cast<void*>(driver), const_cast<void*>(functor)};
  const KernelLaunch launch = {kernel_, shape_, arguments, choice_};
  if (recording != nullptr) return recording->add_node(launch);
  if constexpr (specializer::exists)
    if (loaded_->watched != nullptr) return specializer::launch(*loaded_->watched, instance_.stream, launch, label_);
  vendor::launch(instance_.stream, launch, label_);
}

// Polling the mailbox would not do: only a wait for the stream prints the kernel's output and reports its faults.
const void* Launch::collect() {
  instance_.wait(label_);
  return instance_.mailbox.data();
}

void Launch::wait_unless_recorded() {
  if (!is_recorded()) instance_.wait(label_);
}

}  // namespace granum::detail::gpu

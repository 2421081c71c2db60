// Carries out transfers between the host and a GPU, as copy/transfer_plan.hpp chooses. In a staged transfer, the host
// fills or drains one pinned buffer while the GPU moves the others, and each processor deals with its own strides.
#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include <granum/base/failure.hpp>

#include "copy/host_plan.hpp"
#include "copy/transfer_plan.hpp"
#include "core/backends.hpp"
#include "core/system.hpp"
#include "gpu/copy.hpp"
#include "host/copy.hpp"
#include "host/helpers.hpp"
#include "settings/variables.hpp"

namespace granum::detail::gpu {
namespace {

constexpr std::string_view copy_label = "Kokkos::deep_copy";

// One core copies at a fifth of the speed of the bus to a GPU, and most programs that use one have a single thread.
int helper_count() {
  constexpr int most_helpers = 5;
  static const int spare_cores = os::usable_cores() - 1;
  return is_checked || is_plain_mode ? 0 : std::min(spare_cores, most_helpers);
}

// A pinned buffer, and an event that follows the GPU's last use of it.
struct Stage {
  explicit Stage(int home) : device(home) {}
  ~Stage() { vendor::destroy_event(device, used); }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  int device;
  Buffer buffer;
  vendor::Event used = vendor::create_event();
};

struct StageSet {
  vendor::Stream last_user = nullptr;
  std::size_t turn = 0;
  std::unique_ptr<Stage> stages[transfer_stage_count];
  std::optional<host::Helpers> helpers;
};

// Each device keeps one set between transfers. Its entry is null while a transfer has the set.
struct StageCache {
  std::mutex mutex;
  std::map<int, std::unique_ptr<StageSet>> sets;
};

// The cache is never destroyed, because finalize may run from atexit.
StageCache& stage_cache() {
  static StageCache& cache = *new StageCache;
  return cache;
}

// The stages of one transfer.
class Stages {
 public:
  // Borrows the device's cached set, unless another thread has it or that would mean waiting for another instance.
  explicit Stages(const Instance& instance) : instance_(instance) {
    const std::lock_guard lock(stage_cache().mutex);
    const auto [entry, is_new] = stage_cache().sets.try_emplace(instance.device);
    std::unique_ptr<StageSet>& set = entry->second;
    if (is_new) set = std::make_unique<StageSet>();
    const auto is_done = [](const auto& stage) { return !stage || vendor::has_happened(stage->used); };
    are_cached_ = set != nullptr && (set->last_user == instance.stream || std::ranges::all_of(set->stages, is_done));
    set_ = are_cached_ ? std::move(set) : std::make_unique<StageSet>();
    set_->last_user = instance.stream;
  }
  ~Stages() {
    const std::lock_guard lock(stage_cache().mutex);
    if (are_cached_) stage_cache().sets[instance_.device] = std::move(set_);
  }
  Stages(const Stages&) = delete;
  Stages& operator=(const Stages&) = delete;

  // If they are not, using them means pinning new memory.
  bool are_cached() const { return are_cached_; }

  // The host's workers help only if they are idle, because the transfer is ordered on another instance.
  host::CopyOptions host_options(bool bypasses_caches) {
    return {{}, host::UseWorkers::if_idle, bypasses_caches, set_->helpers ? &*set_->helpers : nullptr};
  }
  // Starts the helpers if need be, and returns whether they are willing.
  bool call_helpers() {
    if (!set_->helpers) set_->helpers.emplace(helper_count());
    return !set_->helpers->are_resting();
  }

  // Returns the next stage in turn, with room for `part`, once the GPU is done with it.
  const Stage& next(const CopyPlan& part) {
    std::unique_ptr<Stage>& stage = set_->stages[set_->turn++ % transfer_stage_count];
    if (!stage) stage = std::make_unique<Stage>(instance_.device);
    vendor::wait_for_event(stage->used);
    if (const std::size_t bytes = destination_bytes(part); stage->buffer.capacity() < bytes)
      stage->buffer = Buffer({MemoryKind::pinned, instance_.device}, std::bit_ceil(bytes), copy_label);
    return *stage;
  }

  // Call this after queueing the GPU's copy to or from the stage.
  void record_use(const Stage& stage) const { vendor::record(stage.used, instance_.stream); }

 private:
  const vendor::BesideCaptures allowed_;
  const Instance& instance_;
  bool are_cached_;
  std::unique_ptr<StageSet> set_;
};

// The two copies that upload one part: from the host to a stage, and from there to the GPU. A download reverses both.
struct UploadSteps {
  UploadSteps(const CopyPlan& part, const Stage& stage) : host(part), gpu(part) {
    host.to = gpu.from = packed_side(part, stage.buffer.data(), part.to.element_bytes);
  }

  CopyPlan host;
  CopyPlan gpu;
};

void upload_in_stages(InstanceHandle handle, Stages& stages, const CopyPlan& plan, ElementAction::HostRow convert) {
  const CopyPlan whole = convert != nullptr ? plan : in_words(plan);
  split(whole, elements_per_stage(whole), [&](const CopyPlan& part) {
    const Stage& stage = stages.next(part);
    const UploadSteps steps(part, stage);
    // The GPU reads a stage twice as fast if it is not in the cores' caches.
    host::copy(stages.host_options(/*bypasses_caches=*/true), simplified(steps.host), convert);
    copy(handle, simplified(steps.gpu), nullptr);
    stages.record_use(stage);
  });
}

void download_in_stages(InstanceHandle handle, Stages& stages, const CopyPlan& plan, ElementAction::HostRow convert) {
  // A part that the GPU has been asked to copy to a stage, and that the host has yet to take from there.
  struct PendingPart {
    vendor::Event arrived;
    CopyPlan to_host;
  };
  std::deque<PendingPart> pending;
  const host::CopyOptions options = stages.host_options(destination_bytes(plan) >= smallest_streamed_bytes);
  const auto drain_oldest = [&] {
    vendor::wait_for_event(pending.front().arrived);
    host::copy(options, pending.front().to_host, convert);
    pending.pop_front();
  };

  // The parts are those of the opposite upload, so that they follow the order of the GPU's memory.
  const CopyPlan whole = reversed(convert != nullptr ? plan : in_words(plan));
  split(whole, elements_per_stage(whole), [&](const CopyPlan& part) {
    if (pending.size() == transfer_stage_count) drain_oldest();
    const Stage& stage = stages.next(part);
    const UploadSteps steps(part, stage);
    copy(handle, reversed(steps.gpu), nullptr);
    stages.record_use(stage);
    pending.push_back({stage.used, reversed(steps.host)});
  });
  while (!pending.empty()) drain_oldest();
}

void transfer(InstanceHandle handle, const CopyPlan& plan, ElementAction::HostRow convert, bool is_upload) {
  const Instance& instance = instance_of({handle, copy_label});
  const OnDevice scope(instance.device);
  const void* const host_data = is_upload ? plan.from.data : plan.to.data;
  const auto transfer_in_stages = is_upload ? upload_in_stages : download_in_stages;
  const Staging staging = choose_staging(plan, convert != nullptr, default_thread_count());

  if (staging == Staging::required) {
    if (vendor::capture_of(instance.stream) != 0)
      raise(
          "granum::copy: the host packs a strided or converting transfer, so it cannot be captured; copy contiguous "
          "Views of one type");
    Stages stages(instance);
    return transfer_in_stages(handle, stages, plan, convert);
  }
  const bool needs_helpers = staging == Staging::if_helped;
  if ((staging == Staging::if_pageable || (needs_helpers && helper_count() > 0)) && vendor::is_pageable(host_data) &&
      vendor::capture_of(instance.stream) == 0) {
    // Here stages only save time, which pinning new ones would lose again.
    if (Stages stages(instance); stages.are_cached() && (!needs_helpers || stages.call_helpers()))
      return transfer_in_stages(handle, stages, plan, convert);
  }
  copy(handle, plan, nullptr);
  if (instance.device_state.limits.uses_pageable_late && vendor::is_pageable(host_data))
    instance.finish_with_pageable(copy_label);
}

}  // namespace

void upload(InstanceHandle handle, const CopyPlan& plan, ElementAction::HostRow convert) {
  transfer(handle, plan, convert, /*is_upload=*/true);
}

void download(InstanceHandle handle, const CopyPlan& plan, ElementAction::HostRow convert) {
  transfer(handle, plan, convert, /*is_upload=*/false);
}

void free_staging() {
  const std::lock_guard lock(stage_cache().mutex);
  stage_cache().sets.clear();
}

}  // namespace granum::detail::gpu

// Takes one kernel through the steps from its first launch to its fastest variant.
#pragma once

#include <future>
#include <mutex>

#include "cuda/specialize/time_used.hpp"
#include "cuda/specialize/variants.hpp"
#include "gpu/specializer.hpp"

namespace granum::detail::gpu::specializer {

// What all kernels share.
struct Common {
  bool at_once = false;  // a test mode: compile at the first launch, on the launching thread
  std::atomic<int> waiting_for_load = 0;
  std::atomic<int> compilations = 0;
};

class Kernel {
 public:
  Kernel(Common& common, int its_device, const DeviceLimits& device_limits, const KernelLimits& limits);

  std::optional<int> choose_shape(vendor::Stream stream);
  void launch(vendor::Stream stream, const KernelLaunch& launch, std::string_view label);
  // Loads the variants that have been compiled, if any. No launch may be under way.
  void load_variants();
  std::optional<Outcome> outcome();

  const int device;

 private:
  enum class Step { timing, reading, shaping, observing, compiling, waiting_for_load, finished };
  struct Source {
    cuda::FoldableKernel kernel;
    bool sees_its_shape;
  };

  bool has_variant_for(const KernelLaunch& launch) const;
  // These look at a launch that no variant is there for.
  void advance(vendor::Stream stream, const KernelLaunch& launch, std::string_view label);
  void start_reading(const KernelLaunch& launch, std::string_view label);
  void finish_reading(const KernelLaunch& launch);
  void start_compiling();
  bool has_earned_compilation() const;

  template <class Job>
  auto start(Job job);
  void give_up(const std::exception& reason);

  Common& common_;
  const DeviceLimits& device_limits_;
  const KernelLimits limits_;

  std::mutex mutex_;
  Step step_ = Step::timing;
  std::string label_;
  std::string refusal_;
  cuda::TimeUsed time_used_;  // by the original, since the last compilation
  cuda::Stopwatch stopwatch_;
  int compilations_ = 0;
  int observed_ = 0;
  unsigned unloaded_modules_ = 0;

  std::future<std::shared_ptr<const Source>> reading_;
  std::shared_ptr<const Source> source_;
  std::optional<cuda::TimedRace> shapes_;
  std::atomic<bool> may_reshape_;      // spares the other kernels a lock
  std::optional<cuda::Guard> stable_;  // over all launches since the shape was chosen
  std::optional<cuda::Guard> compiled_for_;
  std::future<std::vector<cuda::MachineCode>> compiling_;
  std::unique_ptr<cuda::Variants> variants_;
  std::uint64_t earlier_launches_ = 0;  // of variants that have been replaced
};

}  // namespace granum::detail::gpu::specializer

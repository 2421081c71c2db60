// Takes one kernel through the steps from its first launch to its fastest variant.
#include "cuda/specialize/kernel.hpp"

#include <cmath>

#include "cuda/specialize/background.hpp"
#include "cuda/specialize/refusal.hpp"
#include "cuda/specialize/registry.hpp"
#include "cuda/specialize/shapes.hpp"
#include "cuda_hip/errors.hpp"
#include "profile/profiler.hpp"

namespace granum::detail::gpu::specializer {
namespace {

// The GPU time after which a kernel is likely to repay the loading and racing of its variants. With no spare core, it
// must also repay the reading of its PTX.
constexpr double hot_seconds = 0.02;
constexpr double hot_seconds_on_one_core = 2;
// The launches over which a value must stay the same. More find longer cycles, but put off the gain.
constexpr int launches_to_observe = 6;
// These bound the memory of the variants, and the work for a kernel whose values keep changing.
constexpr int most_compilations_of_kernel = 4;
constexpr int most_compilations = 256;

template <class T>
bool is_ready(const std::future<T>& result) {
  return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

Kernel::Kernel(Common& common, int its_device, const DeviceLimits& device_limits, const KernelLimits& limits)
    : device(its_device),
      common_(common),
      device_limits_(device_limits),
      limits_(limits),
      may_reshape_(common.at_once) {}

template <class Job>
auto Kernel::start(Job job) {
  const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
  auto result = task->get_future();
  if (common_.at_once)
    (*task)();
  else
    cuda::run_in_background([task] { (*task)(); });
  return result;
}

std::optional<int> Kernel::choose_shape(vendor::Stream stream) {
  if (!may_reshape_) return {};
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || unloaded_modules_ != cuda::unloaded_modules() || vendor::capture_of(stream) != 0) return {};
  return shapes_ ? shapes_->next() : 0;
}

bool Kernel::has_variant_for(const KernelLaunch& launch) const {
  return variants_ != nullptr && unloaded_modules_ == cuda::unloaded_modules() && variants_->guard().admits(launch);
}

void Kernel::launch(vendor::Stream stream, const KernelLaunch& launch, std::string_view label) {
  const auto run_original = [&] { vendor::launch(stream, launch, label); };
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return run_original();
  bool has_variant = has_variant_for(launch);
  bool is_sample = false;
  if (!has_variant && step_ != Step::finished) {
    is_sample = time_used_.count_launch() && stopwatch_.has_room();
    advance(stream, launch, label);
    has_variant = common_.at_once && has_variant_for(launch);
  }
  const bool is_shaped = step_ == Step::shaping && launch.choice.shapes > 1;
  const bool is_varied = has_variant && !variants_->are_useless();
  if (!(is_shaped || is_varied || is_sample) || vendor::capture_of(stream) != 0) return run_original();
  if (is_shaped) return shapes_->run(stream, launch.choice.number, launch.choice.items, run_original);
  if (is_varied) return variants_->launch(stream, launch, label);
  stopwatch_.time(stream, run_original, [this](double seconds) { time_used_.add_sample(seconds); });
}

void Kernel::advance(vendor::Stream stream, const KernelLaunch& launch, std::string_view label) try {
  if (step_ == Step::timing) {
    if (has_earned_compilation()) start_reading(launch, label);
    // The shapes have not been counted for this launch, unless this is the test mode.
    if (!common_.at_once) return;
  }
  if (unloaded_modules_ != cuda::unloaded_modules()) throw cuda::Refusal("the program unloaded a library of kernels");

  if (step_ == Step::reading && is_ready(reading_)) finish_reading(launch);
  if (step_ == Step::shaping && shapes_->is_over() && launch.choice.number == shapes_->leader()) {
    may_reshape_ = shapes_->leader() != 0;
    step_ = Step::observing;
  }
  if (step_ == Step::reading || step_ == Step::shaping) return;

  if (!stable_) stable_.emplace(source_->kernel.fields(), launch);
  stable_->widen(launch);
  if (step_ == Step::observing && (++observed_ >= launches_to_observe || common_.at_once) && has_earned_compilation())
    start_compiling();
  if (step_ == Step::compiling && is_ready(compiling_)) {
    step_ = Step::waiting_for_load;
    ++common_.waiting_for_load;
    // The first launch of the original would have loaded that, with the same wait.
    if (common_.at_once && compilations_ == 1 && vendor::capture_of(stream) == 0) load_variants();
  }
} catch (const std::exception& reason) {
  give_up(reason);
}

// Each compilation takes four times as much to earn as the last.
bool Kernel::has_earned_compilation() const {
  if (common_.at_once) return true;
  const double needed = std::ldexp(time_used_.seconds(), -2 * compilations_);
  return needed >= hot_seconds && (needed >= hot_seconds_on_one_core || cuda::has_spare_core());
}

void Kernel::start_reading(const KernelLaunch& launch, std::string_view label) {
  label_ = label.empty() ? profile::name_of_running_kernel() : label;
  may_reshape_ = true;
  step_ = Step::reading;
  cudaFuncAttributes attributes{};
  cuda_hip::check(cudaFuncGetAttributes(&attributes, launch.kernel), "specializing kernel", label);
  unloaded_modules_ = cuda::unloaded_modules();
  reading_ = start([entry = launch.kernel, architecture = attributes.ptxVersion, is_league = launch.choice.is_league] {
    cuda::Ptx ptx = cuda::copy_of_kernel(entry, architecture);
    const bool sees_its_shape = cuda::sees_its_shape(ptx.text, is_league);
    return std::make_shared<const Source>(Source{cuda::FoldableKernel(std::move(ptx)), sees_its_shape});
  });
}

void Kernel::finish_reading(const KernelLaunch& launch) {
  source_ = reading_.get();
  step_ = Step::observing;
  may_reshape_ = !source_->sees_its_shape && launch.choice.shapes > 1;
  if (!may_reshape_) return;
  shapes_.emplace(launch.choice.shapes, launch.choice.items);
  // The test mode compiles for the first launch, and then runs the other shapes in turn.
  if (!common_.at_once) step_ = Step::shaping;
}

void Kernel::start_compiling() {
  if (compilations_ == most_compilations_of_kernel) throw cuda::Refusal("its arguments keep changing");
  if (++common_.compilations > most_compilations && !common_.at_once) throw cuda::Refusal("there are enough variants");
  ++compilations_;
  compiled_for_ = stable_;
  compiling_ = start([source = source_, guard = *stable_, device_limits = device_limits_, limits = limits_] {
    return cuda::compile_variants(source->kernel, guard, device_limits, limits, GRANUM_PTXAS);
  });
  step_ = Step::compiling;
}

void Kernel::load_variants() try {
  if (step_ != Step::waiting_for_load) return;
  --common_.waiting_for_load;
  step_ = Step::observing;
  observed_ = 0;
  time_used_.restart();
  auto loaded = std::make_unique<cuda::Variants>(compiling_.get(), source_->kernel.name(), *compiled_for_,
                                                 max_dynamic_shared(device_limits_, limits_));
  if (variants_ != nullptr) earlier_launches_ += variants_->launches();
  variants_ = std::move(loaded);
} catch (const std::exception& reason) {
  give_up(reason);
}

// The variants that it has stay in use.
void Kernel::give_up(const std::exception& reason) {
  if (std::exchange(step_, Step::finished) == Step::waiting_for_load) --common_.waiting_for_load;
  may_reshape_ = shapes_ && shapes_->is_over();
  refusal_ = reason.what();
  source_.reset();
}

std::optional<Outcome> Kernel::outcome() {
  const std::lock_guard lock(mutex_);
  if (step_ == Step::timing) return {};
  Outcome outcome = {label_, earlier_launches_, 1, "not compiled in time"};
  if (step_ == Step::waiting_for_load) outcome.description = "not loaded, for want of a Kokkos::fence()";
  if (step_ == Step::finished) outcome.description = "left alone, because " + refusal_;
  if (variants_ != nullptr)
    outcome = {label_, earlier_launches_ + variants_->launches(), variants_->speed_up(), variants_->description()};
  if (shapes_ && shapes_->leader() != 0 && stable_) {
    outcome.speed_up *= shapes_->lead_over(0);
    outcome.description += "; reshaped to blocks of " + std::to_string(stable_->shape.threads()) + " threads";
  }
  return outcome;
}

}  // namespace granum::detail::gpu::specializer

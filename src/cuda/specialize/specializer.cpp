// Implements gpu/specializer.hpp: keeps the kernels, and finds the moments at which their variants can be loaded.
#include "gpu/specializer.hpp"

#include <deque>
#include <shared_mutex>

#include "cuda/driver.hpp"
#include "cuda/specialize/kernel.hpp"
#include "cuda_hip/handles.hpp"
#include "settings/variables.hpp"

namespace granum::detail::gpu::specializer {
namespace {

// Tells whether a device's only streams are the two that Granum makes for it. CUDA cannot list its streams, but it
// numbers them in turn. Any doubt, such as a gap in the numbers, gives the answer no.
class OwnStreams {
 public:
  void note_start(int device) {
    unsigned flags = 0;
    int was_in_use = 1;
    GRANUM_DRIVER(cuDevicePrimaryCtxGetState)(device, &flags, &was_in_use);
    may_be_others_ = was_in_use != 0;
  }

  void note(vendor::Stream default_stream, vendor::Stream newest) {
    default_stream_ = default_stream;
    last_number_ = number_of(cuda_hip::native(newest));
  }

  // Whether the device is idle once this stream is.
  bool are_all_behind(vendor::Stream stream) {
    if (may_be_others_ || stream != default_stream_) return false;
    const vendor::BesideCaptures beside_captures;
    CUstream probe = nullptr;
    may_be_others_ = GRANUM_DRIVER(cuStreamCreate)(&probe, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS ||
                     number_of(probe) != ++last_number_;
    if (probe != nullptr) GRANUM_DRIVER(cuStreamDestroy)(probe);
    return !may_be_others_ && GRANUM_DRIVER(cuStreamQuery)(CU_STREAM_LEGACY) == CUDA_SUCCESS;
  }

 private:
  static unsigned long long number_of(CUstream stream) {
    unsigned long long number = 0;
    GRANUM_DRIVER(cuStreamGetId)(stream, &number);
    return number;
  }

  bool may_be_others_ = true;
  vendor::Stream default_stream_ = nullptr;
  unsigned long long last_number_ = 0;
};

struct Specializer {
  Common common;
  OwnStreams streams;
  // Launches share it and loading takes it alone, because a load would wait for a kernel that another thread launched.
  std::shared_mutex gate;
  std::atomic<std::uint64_t> launches = 0;
  std::mutex kernels_mutex;
  std::deque<Kernel> kernels;
};

// Null unless the library is running, and specializing is on.
Specializer* running = nullptr;

}  // namespace

void start(int device) {
  const bool at_once = switch_variable("GRANUM_SPECIALIZE_AT_ONCE");
  if (is_plain_mode) return;
  running = new Specializer;
  running->common.at_once = at_once;
  running->streams.note_start(device);
}

void note_own_streams(vendor::Stream default_stream, vendor::Stream newest) {
  if (running != nullptr) running->streams.note(default_stream, newest);
}

void stop() { delete std::exchange(running, nullptr); }

Kernel* watch(int device, const DeviceLimits& device_limits, const KernelLimits& limits) {
  if (running == nullptr) return nullptr;
  const std::lock_guard lock(running->kernels_mutex);
  return &running->kernels.emplace_back(running->common, device, device_limits, limits);
}

std::optional<int> choose_shape(Kernel& kernel, vendor::Stream stream) { return kernel.choose_shape(stream); }

void launch(Kernel& kernel, vendor::Stream stream, const KernelLaunch& launch, std::string_view label) {
  const std::shared_lock lock(running->gate);
  kernel.launch(stream, launch, label);
  ++running->launches;
}

std::optional<std::uint64_t> begin_wait() {
  if (running == nullptr || running->common.waiting_for_load == 0) return {};
  return running->launches;
}

void end_wait(std::uint64_t launches, int device, std::optional<vendor::Stream> stream) {
  const std::unique_lock gate(running->gate, std::try_to_lock);
  if (!gate || launches != running->launches || (stream && !running->streams.are_all_behind(*stream))) return;
  const std::lock_guard lock(running->kernels_mutex);
  for (Kernel& kernel : running->kernels)
    if (kernel.device == device) kernel.load_variants();
}

std::vector<Outcome> outcomes() {
  std::vector<Outcome> all;
  if (running == nullptr) return all;
  const std::lock_guard lock(running->kernels_mutex);
  for (Kernel& kernel : running->kernels)
    if (std::optional<Outcome> outcome = kernel.outcome()) all.push_back(std::move(*outcome));
  return all;
}

}  // namespace granum::detail::gpu::specializer

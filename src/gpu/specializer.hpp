// Replaces a kernel that takes much of a program's time with a variant that is compiled for its arguments. Only
// src/cuda/specialize implements this; docs/architecture.md gives the steps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/vendor.hpp"

namespace granum::detail::gpu::specializer {

#ifdef GRANUM_SPECIALIZES
inline constexpr bool exists = true;
#else
inline constexpr bool exists = false;
#endif

// `start` comes before the first use of the default device, and `note_own_streams` after its two streams are made.
void start(int device);
void note_own_streams(vendor::Stream default_stream, vendor::Stream newest);
void stop();

// What is known of one kernel on one device. It lasts until `stop`. Returns null if specializing is turned off.
class Kernel;
Kernel* watch(int device, const DeviceLimits& device_limits, const KernelLimits& limits);
// The number of the shape for which to plan a loop's next launch, unless there is no choice.
std::optional<int> choose_shape(Kernel& kernel, vendor::Stream stream);
// Launches the kernel or a variant of it.
void launch(Kernel& kernel, vendor::Stream stream, const KernelLaunch& launch, std::string_view label);

// Returns a count of all launches so far, if a variant is ready to be loaded.
std::optional<std::uint64_t> begin_wait();
void end_wait(std::uint64_t launches, int device, std::optional<vendor::Stream> stream);

// Loading a variant waits for all work on the device, so it is put off until the program has waited for that work
// itself. `wait` waits for `stream`, or for the whole device if there is none. The device must be current.
template <class Wait>
void around_wait([[maybe_unused]] int device, [[maybe_unused]] std::optional<vendor::Stream> stream, const Wait& wait) {
  if constexpr (exists) {
    const std::optional<std::uint64_t> launches = begin_wait();
    wait();
    if (launches) end_wait(*launches, device, stream);
  } else {
    wait();
  }
}

// What became of a kernel that took enough time.
struct Outcome {
  std::string label;
  std::uint64_t launches;  // of its variants
  double speed_up;
  std::string description;
};
std::vector<Outcome> outcomes();

}  // namespace granum::detail::gpu::specializer

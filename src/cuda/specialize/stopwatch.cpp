// Times single launches on the GPU, and never waits for one.
#include "cuda/specialize/stopwatch.hpp"

#include <algorithm>
#include <utility>

#include "cuda/driver.hpp"
#include "cuda_hip/handles.hpp"

namespace granum::detail::cuda {
namespace {

// More let a race end sooner where the host runs far ahead of the GPU, but it learns later which entrants are slow.
constexpr int most_laps = 16;

}  // namespace

Stopwatch::~Stopwatch() {
  for (const Lap& lap : laps_)
    for (CUevent event : {lap.start, lap.stop})
      if (event != nullptr) GRANUM_DRIVER(cuEventDestroy)(event);
}

void Stopwatch::time(gpu::vendor::Stream stream, const std::function<void()>& launch, Listener listener) {
  const auto record = [&](CUevent& event) {
    return (event != nullptr || GRANUM_DRIVER(cuEventCreate)(&event, CU_EVENT_DEFAULT) == CUDA_SUCCESS) &&
           GRANUM_DRIVER(cuEventRecord)(event, cuda_hip::native(stream)) == CUDA_SUCCESS;
  };
  const auto free = std::ranges::find_if(laps_, [](const Lap& lap) { return lap.listener == nullptr; });
  Lap& lap = free != laps_.end() ? *free : laps_.emplace_back();
  const bool has_started = record(lap.start);
  launch();
  if (has_started && record(lap.stop)) lap.listener = std::move(listener);
}

bool Stopwatch::has_room() {
  const gpu::vendor::BesideCaptures beside_captures;
  for (Lap& lap : laps_) {
    if (lap.listener == nullptr || GRANUM_DRIVER(cuEventQuery)(lap.stop) == CUDA_ERROR_NOT_READY) continue;
    const Listener listener = std::exchange(lap.listener, nullptr);
    float milliseconds = 0;
    GRANUM_DRIVER(cuEventElapsedTime)(&milliseconds, lap.start, lap.stop);
    if (milliseconds > 0) listener(milliseconds / 1e3);
  }
  return std::ranges::count_if(laps_, [](const Lap& lap) { return lap.listener != nullptr; }) < most_laps;
}

}  // namespace granum::detail::cuda

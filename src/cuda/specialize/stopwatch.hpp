// Times single launches on the GPU, and never waits for one.
#pragma once

#include <cuda.h>

#include <functional>
#include <vector>

#include "gpu/vendor.hpp"

namespace granum::detail::cuda {

class Stopwatch {
 public:
  using Listener = std::function<void(double seconds)>;

  Stopwatch() = default;
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch();

  // Calls the listeners of the launches that have finished, and returns whether it can time another.
  bool has_room();
  // The stream must not be in a capture. A time that CUDA cannot give is dropped.
  void time(gpu::vendor::Stream stream, const std::function<void()>& launch, Listener listener);

 private:
  struct Lap {
    CUevent start = nullptr;
    CUevent stop = nullptr;
    Listener listener;  // empty if the events are free
  };

  std::vector<Lap> laps_;
};

}  // namespace granum::detail::cuda

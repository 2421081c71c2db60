// Times single launches on the GPU, and never waits for one.
#pragma once

#include <cuda.h>

#include <functional>
#include <vector>

namespace granum::detail::cuda {

class Stopwatch {
 public:
  using Listener = std::function<void(double seconds)>;

  Stopwatch() = default;
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch();

  // Whether it holds as many unfinished times as it may.
  bool is_full() const;
  // The stream must not be in a capture. A time that CUDA cannot give is dropped.
  void time(CUstream stream, const std::function<void()>& launch, Listener listener);
  // Calls the listeners of the launches that have finished.
  void report();

 private:
  struct Lap {
    CUevent start = nullptr;
    CUevent stop = nullptr;
    Listener listener;  // empty if the events are free
  };

  std::vector<Lap> laps_;
};

}  // namespace granum::detail::cuda

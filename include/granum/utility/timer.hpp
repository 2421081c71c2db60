// Timer: elapsed time on a clock that never steps.
#pragma once

#include <ctime>

namespace Kokkos {

// Measures the seconds since it was made or reset. It does not wait for a GPU, so fence before you read it.
class Timer {
 public:
  Timer() { reset(); }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  void reset() { clock_gettime(CLOCK_MONOTONIC, &start_); }

  double seconds() const {
    std::timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return double(now.tv_sec - start_.tv_sec) + 1e-9 * double(now.tv_nsec - start_.tv_nsec);
  }

 private:
  std::timespec start_;
};

}  // namespace Kokkos

// Estimates the GPU time that a kernel has used, from a few of its launches.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace granum::detail::cuda {

class TimeUsed {
 public:
  double seconds() const { return seconds_; }
  void restart() { seconds_ = 0; }

  // Returns whether this launch should be timed. That costs microseconds, so it is done ever more rarely.
  bool count_launch() {
    seconds_ += seconds_per_launch_;
    if (--launches_before_clock_ > 0) return false;
    // Even reading the clock would slow a stream of tiny kernels.
    launches_before_clock_ = previous_sample_ > 0 && previous_sample_ < shortest_kernel_seconds ? 63 : 1;
    const Clock::time_point now = Clock::now();
    if (now < last_sample_ + period_) return false;
    last_sample_ = now;
    period_ = std::min(period_ * 3 / 2, longest_period);
    return true;
  }

  // A pause of the host counts towards a time, so only the shorter of two is believed.
  void add_sample(double seconds) {
    const double believed = std::min(seconds, std::exchange(previous_sample_, seconds));
    seconds_per_launch_ = believed >= shortest_kernel_seconds ? believed : 0;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::duration longest_period = std::chrono::milliseconds(500);
  // The time of a shorter kernel is mostly that of its launch, which no variant improves.
  static constexpr double shortest_kernel_seconds = 12e-6;

  Clock::time_point last_sample_ = Clock::now();
  Clock::duration period_ = std::chrono::milliseconds(10);
  int launches_before_clock_ = 1;
  double previous_sample_ = 0;
  double seconds_per_launch_ = 0;
  double seconds_ = 0;
};

}  // namespace granum::detail::cuda

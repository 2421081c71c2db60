// Finds the time in which no kernel or copy ran, and gives it to the region that the program was in.
#pragma once

#include <algorithm>
#include <vector>

#include "profile/tree.hpp"

namespace granum::detail::profile {

// A GPU tells late when its work ran, so changes are collected and then gone through in the order of their times.
class IdleTime {
 public:
  explicit IdleTime(Node& root) : region_(&root) {}

  void enter(double time, Node& region) { add({time, 0, &region}); }
  void add_work(const Span& span) {
    add({span.start, 1, nullptr});
    add({span.start + span.seconds, -1, nullptr});
  }

  // Returns the total up to `time`.
  double finish(double time) {
    add({time, 0, nullptr});
    go_through(changes_.size());
    return total_;
  }

 private:
  // Far more changes than a GPU's queue holds launches, so that none comes after its time has been gone through.
  static constexpr std::size_t batch = 1 << 14;

  struct Change {
    double time;
    int more_running;
    Node* region;              // null if it stays the same
    std::uint64_t number = 0;  // orders those that have the same time
  };

  void add(Change change) {
    change.number = ++added_;
    changes_.push_back(change);
    if (changes_.size() == 2 * batch) go_through(batch);
  }

  void go_through(std::size_t count) {
    const auto order = [](const Change& change) { return std::pair(change.time, change.number); };
    if (!std::ranges::is_sorted(changes_, {}, order)) std::ranges::sort(changes_, {}, order);
    for (std::size_t i = 0; i < count; ++i) {
      const Change& change = changes_[i];
      const double seconds = std::max(change.time - time_, 0.0);
      if (running_ == 0) {
        region_->own_seconds += seconds;
        total_ += seconds;
      }
      time_ += seconds;
      running_ += change.more_running;
      if (change.region != nullptr) region_ = change.region;
    }
    changes_.erase(changes_.begin(), changes_.begin() + static_cast<std::ptrdiff_t>(count));
  }

  std::vector<Change> changes_;
  std::uint64_t added_ = 0;
  double time_ = 0;
  int running_ = 0;
  Node* region_;
  double total_ = 0;
};

}  // namespace granum::detail::profile

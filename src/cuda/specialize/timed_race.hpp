// A race whose entrants are timed on the GPU.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cuda/specialize/race.hpp"
#include "cuda/specialize/stopwatch.hpp"

namespace granum::detail::cuda {

class TimedRace : private Race {
 public:
  // Times are compared by item: a cell, a team or a block.
  TimedRace(int entrants, std::uint64_t usual_items) : Race(entrants), most_items_(usual_items) {}

  using Race::is_over, Race::lead_over, Race::leader;

  // The small launches of a kernel say little about the large ones, which take its time.
  bool is_large(std::uint64_t items) const { return items >= most_items_ / 4; }
  int next() { return can_time() ? Race::next() : leader(); }

  // Calls `launch`, and times it if that helps. The stream must not be in a capture.
  template <class Launch>
  void run(gpu::vendor::Stream stream, int entrant, std::uint64_t items, const Launch& launch) {
    most_items_ = std::max(most_items_, items);
    if (!is_large(items) || !can_time()) return launch();
    stopwatch_.time(stream, launch,
                    [=, this](double seconds) { record(entrant, seconds / static_cast<double>(items)); });
  }

 private:
  bool can_time() { return !is_over() && stopwatch_.has_room(); }

  std::uint64_t most_items_;
  Stopwatch stopwatch_;
};

}  // namespace granum::detail::cuda

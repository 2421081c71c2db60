// Finds the fastest shape for the launches of a loop, if the loop cannot tell them apart.
#pragma once

#include <string_view>

#include "cuda/specialize/race.hpp"
#include "cuda/specialize/stopwatch.hpp"
#include "gpu/vendor.hpp"

namespace granum::detail::cuda {

// Whether an isolated kernel that is free of races might compute something else in blocks of another shape.
bool sees_its_shape(std::string_view ptx, bool is_league);

class ShapeRace {
 public:
  explicit ShapeRace(const gpu::ShapeChoice& choice) : most_items_(choice.items), race_(choice.shapes) {}

  bool is_over() const { return race_.is_over(); }
  int next() { return is_over() || stopwatch_.is_full() ? race_.leader() : race_.next(); }
  // Runs the original kernel, and times it. The stream must not be in a capture.
  void launch(gpu::vendor::Stream stream, const gpu::KernelLaunch& launch, std::string_view label);

  int leader() const { return race_.leader(); }
  double speed_up() const { return race_.lead_over(0); }

 private:
  std::uint64_t most_items_;
  Race race_;
  Stopwatch stopwatch_;
};

}  // namespace granum::detail::cuda

// What the profiler has found when the program ends, as text and as JSON.
#pragma once

#include <optional>

#include "gpu/specializer.hpp"
#include "profile/memory_use.hpp"
#include "profile/tree.hpp"

namespace granum::detail::profile {

struct Report {
  std::optional<int> rank;
  double started;  // in seconds since 1970
  double seconds;
  double outside_kernels;
  std::vector<Row> tree;
  std::vector<Row> fences;
  TrafficByRoute traffic;
  UseBySpace memory;
  std::map<std::string, std::string> unlabelled;  // see KernelNames::ids
  std::vector<gpu::specializer::Outcome> specialized = {};
};

std::string text_of(const Report& report);
// docs/profiling.md gives the format.
std::string json_of(const Report& report);

}  // namespace granum::detail::profile

// Findings, and what the settings say to do with them.
#pragma once

#include <string>

#include "checked/arena.hpp"

namespace granum::detail::checked {

enum class Bug {
  host_touches_device,
  kernel_touches_host_view,
  kernel_touches_host_memory,
  other_device,
  missing_fence,
  unordered_instances,
  race_of_iterations,
  race_of_teams,
  race_of_threads,
  race_of_lanes,
  divergent_team,
  divergent_lanes,
  unwritten,
  outdated_host_side,
  outdated_device_side,
  index_out_of_bounds,
  outside_allocation,
  freed,
  // The program cannot go on after these.
  endless_wait,
  host_only
};

// Something that the host, or the running kernel or copy, does.
struct Finding {
  Bug bug;
  const Record* record = nullptr;
  const char* address = nullptr;
  Use use = Use::read;
  const void* code = nullptr;
  std::string detail = {};  // what it does, if that is no access
  Stamp earlier = 0;        // the access that it clashes with
};

// Ends the program, unless the finding is suppressed or the settings say to go on.
[[gnu::cold]] void report(const Finding& finding) noexcept;

}  // namespace granum::detail::checked

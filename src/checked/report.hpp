// A finding, which is a bug that Checked has seen, and the function that reports it.
#pragma once

#include <optional>
#include <string>

#include "checked/allocation.hpp"
#include "checked/bugs.hpp"
#include "checked/timeline.hpp"

namespace granum::detail::checked {

// The culprit is whoever reports it, unless `culprit` is set: the host, or the running thread of a kernel or copy.
struct Finding {
  Bug bug;
  const Allocation* allocation = nullptr;
  const char* address = nullptr;
  AccessType type = AccessType::read;
  const void* code = nullptr;
  std::string action = {};  // what the culprit does, if that is not a load or store
  std::shared_ptr<const Launch> culprit = {};
  // The other party, if any, is an access that it races with or something else that the program did.
  Stamp earlier = 0;
  Origin other = {};
  const char* other_action = nullptr;
  struct BadIndex {
    int rank;
    const std::ptrdiff_t* index;
    const std::size_t* extent;
  } bad_index = {};  // only for index_out_of_bounds
};

// Prints the finding and ends the program, unless it is suppressed or the settings say to go on.
[[gnu::cold]] void report(const Finding& finding) noexcept;

// GRANUM_CHECKED_STRICT: whether to report what works on today's GPUs too, if nothing promises that it does.
[[gnu::visibility("hidden")]] inline bool is_strict = false;

}  // namespace granum::detail::checked

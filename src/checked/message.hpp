// A finding in words.
#pragma once

#include <string>

#include "checked/report.hpp"

namespace granum::detail::checked {

// One of the one or two accesses of a finding.
struct Party {
  std::string deed;   // as in `kernel "histogram", iteration 164, reads it`
  std::string label;  // the kernel's
  CallStack stack;    // never empty if `launch` is not
  CallStack launch;
};

struct Description {
  Bug bug;
  std::string headline;  // what is wrong, and where in memory
  std::string label;     // the View's
  std::vector<Party> parties;
};

// As in `kernel "histogram"`.
std::string actor_text(const Launch* launch);

Description describe(const Finding& finding);

// Each party with its lines, and the remedy.
std::string details_text(const Description& description);

}  // namespace granum::detail::checked

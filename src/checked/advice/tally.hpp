// Adds up the slow things that each place in the program does.
#pragma once

#include <cstdint>
#include <string>

#include "checked/source_lines.hpp"

namespace granum::detail::checked::advice {

enum class Kind { uncoalesced, contended_atomic, small_kernel, unchanged_copy, repeated_allocation, needless_fence };

struct Occurrence {
  Kind kind;
  std::string subject;  // as in `View "u" in kernel "step"`
  ReturnAddresses place;
  // A rough guess at what it wastes on a GPU, which only orders the list. It is 0 if nothing was wasted this time.
  double seconds;
  std::string detail = {};
  std::string remedy = {};
};

void tally(Occurrence occurrence);
// No advice of this kind is given from now on, nor for what is past.
void withdraw(Kind kind);

// The library's own kernels, fences and Views are not the program's to change.
inline bool is_librarys(std::string_view label) { return label.starts_with("Kokkos::"); }

}  // namespace granum::detail::checked::advice

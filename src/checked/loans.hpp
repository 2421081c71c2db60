// Finds random states and tokens that kernels take and never return. The caller holds the streams' lock.
#pragma once

#include "checked/allocation.hpp"

namespace granum::detail::checked {

// A state must be back by the end of its kernel. A token may be kept for a later one, as long as its UniqueToken lives.
void report_unreturned_states();
void report_unreturned_tokens(const Allocation& freed);
// For a kernel that waits forever: it may be waiting for one of these.
void report_all_unreturned();

}  // namespace granum::detail::checked

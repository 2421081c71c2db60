// Checks atomic accesses, which also order the accesses around them and let other threads run.
#pragma once

#include "checked/lock_step.hpp"

namespace granum::detail::checked {

// Call this before looking at the value of an atomic, because it may let other threads run.
void before_atomic(Turn turn, const Access& access);
// An access that does not change the value counts as polling.
void check_atomic(AccessType type, const Access& access, bool changes_value);

}  // namespace granum::detail::checked

// Copies, which carry along which bytes were never written.
#pragma once

#include "checked/races.hpp"

namespace granum::detail::checked {

// A memmove with its checks. `by_copy_engine` allows it any memory space.
void move_bytes(char* to, const Access& from, bool by_copy_engine);

}  // namespace granum::detail::checked

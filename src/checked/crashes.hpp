// Turns a crash in a kernel into a finding.
#pragma once

namespace granum::detail::checked {

// A signal outside a kernel still goes to the handler that the program had.
void catch_crashes();
// Gives the calling thread a stack for signals, so that an overflow of a kernel's own can be reported.
void prepare_for_crashes();

}  // namespace granum::detail::checked

// Signals that arrive in a kernel. A crash becomes a finding.
#pragma once

namespace granum::detail::checked {

// A signal outside a kernel still goes to the handler that the program had.
void catch_crashes();
// Gives the calling thread a stack for signals, so that an overflow of a kernel's own can be reported.
void prepare_for_crashes();
// A handler of the program's is host code, even if its signal has interrupted a kernel.
bool in_programs_signal_handler();

}  // namespace granum::detail::checked

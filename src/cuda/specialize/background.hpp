// Runs jobs on threads of their own, which nothing ever waits for.
#pragma once

#include <functional>

namespace granum::detail::cuda {

// Whether the process may run on more than one core.
bool has_spare_core();

// The job must own all that it uses, as it may still run while the program exits.
void run_in_background(std::function<void()> job);

}  // namespace granum::detail::cuda

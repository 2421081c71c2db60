// The built-in profiler.
#pragma once

#include <string_view>

namespace granum::detail::profile {

// Sets the tool hooks if GRANUM_PROFILE or GRANUM_PROFILE_JSON asks for that.
void install();

// The name under which the profiler knows the kernel that this thread is launching. It is empty if the profiler is off.
std::string_view name_of_running_kernel();

}  // namespace granum::detail::profile

// The built-in profiler.
#pragma once

namespace granum::detail::profile {

// Sets the tool hooks if GRANUM_PROFILE asks for that.
void install();

}  // namespace granum::detail::profile

// From code addresses to lines of the program's own source. The answer is empty without debug information.
#pragma once

#include <string>

namespace granum::detail::checked {

// `code` is a return address.
std::string line_of(const void* code);
// Where that is in Granum or the standard library, or null, this looks further up the calling stack.
std::string callers_line(const void* code);

}  // namespace granum::detail::checked

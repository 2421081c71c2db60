// Finds kernels that call a function with no KOKKOS_FUNCTION.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace granum::detail::checked {

// For each entry into a function that g++ has instrumented, from a kernel. `code` is the hook's return address.
void check_marked(const void* function, const void* code);

// Whether the source shows beyond doubt that the function with this demangled name is only for the host. `line` counts
// from 1, and is that of its name or of its opening brace.
bool is_plainly_unmarked(std::string_view function, const std::vector<std::string>& source, int line);
// Whether the line is inside an #if other than the file's guard. A device compiler may not see it then.
bool is_conditional(const std::vector<std::string>& source, int line);

}  // namespace granum::detail::checked

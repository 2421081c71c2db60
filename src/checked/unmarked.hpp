// Finds kernels that call a function with no KOKKOS_FUNCTION.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace granum::detail::checked {

// For each entry into a function that g++ has instrumented, from a kernel. `code` is the hook's return address.
void judge_function(const void* function, const void* code);
inline void check_marked(const void* function, const void* code) {
  // This needs no lock, because only one kernel runs at a time.
  static const void* recent[1 << 12];
  if (std::exchange(recent[reinterpret_cast<std::uintptr_t>(function) / 4 % std::size(recent)], function) != function)
    judge_function(function, code);
}

// Whether the source shows beyond doubt that the function with this demangled name is only for the host. `line` counts
// from 1, and is that of its name or of its opening brace.
bool is_plainly_unmarked(std::string_view function, const std::vector<std::string>& source, int line);
// Whether the line is inside an #if other than the file's guard. A device compiler may not see it then.
bool is_conditional(const std::vector<std::string>& source, int line);

}  // namespace granum::detail::checked

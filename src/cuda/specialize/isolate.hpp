// Copies one kernel out of the PTX of a file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace granum::detail::cuda {

// A function, a variable or a directive at the outer level of PTX.
struct Declaration {
  std::string_view text;
  std::string_view kind;  // such as .entry, .func, .global or .file
  std::string_view name;  // empty for a directive
  std::string_view body;  // of a function that is defined here, with its braces
};
std::vector<Declaration> declarations_of(std::string_view ptx);

// Returns the PTX of the kernel with what it calls. Throws a Refusal if it needs anything else of its file.
std::string isolate_kernel(std::string_view ptx, std::string_view name);

// Whether two isolated kernels differ only in their source lines, and in the numbering that each file gives to labels.
bool is_same_code(std::string_view a, std::string_view b);

}  // namespace granum::detail::cuda

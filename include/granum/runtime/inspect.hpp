// The compiled routines that print a View and save it to a file.
#pragma once

#include <filesystem>
#include <iosfwd>

#include <granum/numerics/number_kind.hpp>
#include <granum/runtime/copy.hpp>

namespace granum::detail {

// `element` is in host memory, and need not be aligned.
using ElementPrinter = void (*)(std::ostream& out, const char* element);

void print_view(std::ostream& out, const ViewDescriptor& view, ElementPrinter print_element);
void save_view(const std::filesystem::path& path, const ViewDescriptor& view, NumberKind kind);

}  // namespace granum::detail

// Formats and delivers error messages.
#include <granum/base/failure.hpp>

#include <atomic>
#include <cstdarg>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "checked/checked.hpp"

namespace granum::detail {
namespace {

std::atomic<bool> warnings_shown{true};

std::string format_message(const char* format, std::va_list args) {
  std::va_list again;
  va_copy(again, args);
  std::string text(std::vsnprintf(nullptr, 0, format, again), '\0');
  va_end(again);
  std::vsnprintf(text.data(), text.size() + 1, format, args);
  return "granum: " + text;
}

// This must not use std::string. Kernels call it, and on Checked the linker may pick the program's instrumented copy of
// a template.
void print(const char* format, std::va_list args) {
  flockfile(stderr);
  std::fputs("granum: ", stderr);
  std::vfprintf(stderr, format, args);
  std::fputc('\n', stderr);
  funlockfile(stderr);
}

}  // namespace

void abort_host(const char* message) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message);
  std::abort();
}

void fail(const char* format, ...) {
  std::fflush(stdout);
  std::va_list args;
  va_start(args, format);
  print(format, args);
  va_end(args);
  if constexpr (is_checked)
    if (const std::string place = checked::callers_place(); !place.empty()) std::fprintf(stderr, "%s\n", place.c_str());
  std::abort();
}

void raise(const char* format, ...) {
  std::va_list args;
  va_start(args, format);
  std::string text = format_message(format, args);
  va_end(args);
  if constexpr (is_checked)
    if (const std::string place = checked::callers_place(); !place.empty()) text.append("\n").append(place);
  throw std::runtime_error(text);
}

void raise_out_of_range(std::size_t dimension, std::size_t index, std::size_t extent) {
  throw std::out_of_range("granum: mdspan::at: dimension " + std::to_string(dimension) + " has extent " +
                          std::to_string(extent) + ", so no index " +
                          std::to_string(static_cast<std::ptrdiff_t>(index)));
}

void warn(const char* format, ...) {
  if (!warnings_shown) return;
  std::va_list args;
  va_start(args, format);
  print(format, args);
  va_end(args);
}

void set_warnings(bool shown) { warnings_shown = shown; }

}  // namespace granum::detail

bool Kokkos::show_warnings() noexcept { return granum::detail::warnings_shown; }

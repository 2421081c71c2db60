// The findings that the headers and the rest of the library notice by themselves.
#include "checked/arena.hpp"
#include "checked/checked.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {

void report_index(const void* data, int rank, const std::ptrdiff_t* index, const std::size_t* extent) noexcept {
  const Quiet quiet;
  report({.bug = Bug::index_out_of_bounds,
          .allocation = arena.find(data),
          .code = __builtin_return_address(0),
          .action = "indexes it",
          .bad_index = {rank, index, extent}});
}

void report_wrong_side(const volatile void* element) noexcept {
  const Quiet quiet;
  report({.bug = context.thread != nullptr ? Bug::kernel_touches_host_view : Bug::host_touches_device,
          .allocation = arena.find(element),
          .address = const_cast<const char*>(static_cast<const volatile char*>(element)),
          .code = __builtin_return_address(0),
          .action = "indexes it"});
}

void require_host(const char* operation, std::string_view label) {
  if (context.thread == nullptr) return;
  const Quiet quiet;
  report({.bug = Bug::host_only,
          .action = std::string("tries ") + operation + (label.empty() ? "" : " \"" + std::string(label) + '"')});
}

void report_address(const volatile void* data) noexcept {
  const Quiet quiet;
  report({.bug = data == nullptr ? Bug::null_address : Bug::misaligned,
          .allocation = arena.find(data),
          .address = const_cast<const char*>(static_cast<const volatile char*>(data)),
          .code = __builtin_return_address(0),
          .action = "indexes it"});
}

std::string callers_place() {
  const Quiet quiet;
  const CallStack stack = context.thread == nullptr ? own_frames(callers_from()) : CallStack();
  return stack.empty() ? "" : "  at " + place_text(stack[0]);
}

}  // namespace granum::detail::checked

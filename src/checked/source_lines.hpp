// Turns code addresses into lines of source. Without debug information there are none.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace granum::detail::checked {

struct Frame {
  std::string function;
  std::string file;
  int line;
};

inline std::string place_text(const Frame& frame) { return frame.file + ':' + std::to_string(frame.line); }
inline constexpr const char* no_place_text = " (for the line, compile with -g and install addr2line)";

// Both are ordered innermost first.
using CallStack = std::vector<Frame>;
using ReturnAddresses = std::vector<const void*>;

// Those of the calling stack from `code` up, or all if `code` is null. If it is not on the stack, only `code`.
ReturnAddresses callers_from(const void* code = nullptr);

// The function that returns to `code`, after those that are inlined into it there.
const CallStack& frames_at(const void* code);
// Leaves out the frames of Granum, the standard library and the system.
CallStack own_frames(std::span<const void* const> addresses);

bool is_standard_library(const Frame& frame);

}  // namespace granum::detail::checked

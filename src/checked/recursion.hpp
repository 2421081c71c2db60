// Finds recursion that outgrows the stack of a CUDA thread.
//
// The compiler turns a last call into a jump, so a function counts as keeping a frame only if it makes another call
// after one has returned.
#pragma once

#include <cstddef>

namespace granum::detail::checked {

// cudaLimitStackSize. Only a program that takes its branches for Cuda can raise it, so no other is held to it.
extern constinit std::size_t stack_limit;

// Follows one thread's calls, and counts the frames that were kept at the deepest of them.
class CallDepth {
 public:
  void enter(const void* code) {
    if (depth_ >= deepest_) {
      deepest_ = shallowest_since_ = depth_;
      kept_frames_ = 0;
    } else if (depth_ < shallowest_since_) {
      shallowest_since_ = depth_;
      if (++kept_frames_ * smallest_frame_bytes > stack_limit) report_overflow(code);
    }
    ++depth_;
  }
  void leave() { --depth_; }

 private:
  // A return address and one value.
  static constexpr std::size_t smallest_frame_bytes = 16;

  void report_overflow(const void* code) const;

  int depth_ = 0;
  int deepest_ = 0;
  int shallowest_since_ = 0;
  unsigned kept_frames_ = 0;
};

}  // namespace granum::detail::checked

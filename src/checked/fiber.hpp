// A stack of its own, on which a kernel's thread can stop and go on later.
#pragma once

#include <csetjmp>
#include <cstddef>

namespace granum::detail::checked {

class Fiber {
 public:
  // Stands for whatever stack is running when it is switched from.
  Fiber() = default;
  // `body` starts at the first switch to the fiber, and never returns.
  Fiber(char* stack, std::size_t bytes, void (*body)());
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Called on this fiber. Returns once another switches back to it.
  void switch_to(Fiber& next);

 private:
  static void start();

  std::jmp_buf resume_ = {};
};

}  // namespace granum::detail::checked

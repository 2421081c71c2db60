// Fibers start through makecontext and switch through _longjmp, which unlike swapcontext makes no system call.
#include "checked/fiber.hpp"

#include <ucontext.h>

namespace granum::detail::checked {

#ifdef __APPLE__
// macOS has retired makecontext, but nothing else there starts a function on another stack.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define granum_unfortified_longjmp _longjmp
#else
// The C library's _longjmp itself. Under _FORTIFY_SOURCE that name means a variant which refuses to change stacks.
extern "C" [[noreturn]] void granum_unfortified_longjmp(std::jmp_buf target, int value) noexcept asm("_longjmp");
#endif

namespace {

// makecontext cannot pass pointers, so a new fiber finds these here. Only one thread at a time creates fibers.
struct StartArguments {
  Fiber* fiber;
  Fiber* creator;
  void (*body)();
} start_arguments;

}  // namespace

Fiber::Fiber(char* stack, std::size_t bytes, void (*body)()) {
  Fiber creator;
  start_arguments = {this, &creator, body};
  ucontext_t first = {};
  getcontext(&first);
  first.uc_stack.ss_sp = stack;
  first.uc_stack.ss_size = bytes;
  makecontext(&first, start, 0);
  if (_setjmp(creator.resume_) == 0) setcontext(&first);
  start_arguments = {};
}

void Fiber::start() {
  const StartArguments own = start_arguments;
  // Returns to the constructor, leaving a point at which _longjmp can resume this fiber.
  own.fiber->switch_to(*own.creator);
  own.body();
}

void Fiber::switch_to(Fiber& next) {
  if (_setjmp(resume_) == 0) granum_unfortified_longjmp(next.resume_, 1);
}

}  // namespace granum::detail::checked

// Fibers start through makecontext and switch through _longjmp, which unlike swapcontext makes no system call.
// The fortified _longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "checked/fiber.hpp"

#include <ucontext.h>

namespace granum::detail::checked {
namespace {

// What a new fiber needs for its first steps. Fibers are made by one thread at a time.
struct Birth {
  Fiber* fiber;
  Fiber* maker;
  void (*body)();
} birth;

}  // namespace

Fiber::Fiber(char* stack, std::size_t bytes, void (*body)()) {
  Fiber maker;
  birth = {this, &maker, body};
  ucontext_t first = {};
  getcontext(&first);
  first.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = bytes};
  makecontext(&first, start, 0);
  if (_setjmp(maker.resume_) == 0) setcontext(&first);
  birth = {};
}

void Fiber::start() {
  const Birth own = birth;
  own.fiber->switch_to(*own.maker);
  own.body();
}

void Fiber::switch_to(Fiber& next) {
  if (_setjmp(resume_) == 0) _longjmp(next.resume_, 1);
}

}  // namespace granum::detail::checked

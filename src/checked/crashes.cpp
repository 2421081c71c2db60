// Handles the signals that a faulty kernel raises.
#include "checked/crashes.hpp"

#include <sys/ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "checked/arena.hpp"
#include "checked/host_addresses.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"

namespace granum::detail::checked {
namespace {

struct sigaction programs_actions[NSIG];
thread_local bool has_crashed = false;

// Where a function would return to, if the signal came before its first instruction.
const void* return_address_in(const void* signal_context) {
  const mcontext_t& registers = static_cast<const ucontext_t*>(signal_context)->uc_mcontext;
  // NOLINTBEGIN(performance-no-int-to-ptr)
#if defined(__APPLE__) && defined(__x86_64__)
  return *reinterpret_cast<const void* const*>(registers->__ss.__rsp);
#elif defined(__APPLE__)
  return reinterpret_cast<const void*>(registers->__ss.__lr);
#elif defined(__x86_64__)
  return *reinterpret_cast<const void* const*>(registers.gregs[REG_RSP]);
#elif defined(__aarch64__)
  return reinterpret_cast<const void*>(registers.regs[30]);
#else
  return nullptr;
#endif
  // NOLINTEND(performance-no-int-to-ptr)
}

// A failed assertion may be the symptom of a race with work that is still queued. But malloc aborts with its lock held,
// so an alarm ends the program if that work hangs.
void run_abandoned_work_briefly() {
  constexpr unsigned seconds = 60;
  const unsigned programs_alarm = alarm(seconds);
  run_abandoned_work();
  alarm(programs_alarm);
}

void on_crash(int number, siginfo_t* info, void* signal_context) {
  sigaction(number, &programs_actions[number], nullptr);
  has_crashed = true;
  // A kernel holds none of the C library's locks, so it is safe enough to do more than a handler should.
  if (context.own.bytes != 0 && context.thread != nullptr) {
    context.quiet = true;
    // After an overflow the top of the stack cannot be read.
    if ((number == SIGSEGV || number == SIGBUS) && !context.own.holds(info->si_addr))
      check_trap(info->si_addr, return_address_in(signal_context));
    report({.bug = Bug::crash,
            .action = number == SIGABRT ? "aborts" : std::string("gets the signal \"") + strsignal(number) + '"'});
  }
  if (number == SIGABRT) run_abandoned_work_briefly();
  // A fault comes again on return, but a signal that was sent does not.
  if (info->si_code <= 0) std::raise(number);
}

}  // namespace

void catch_crashes() {
  struct sigaction action = {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(number, &action, &programs_actions[number]);
}

void prepare_for_crashes() {
  constexpr std::size_t bytes = std::size_t{1} << 20;
  // Only one kernel runs at a time, so all threads can share the stack.
  static char* const memory = reserve_addresses(bytes);
  thread_local bool is_prepared = false;
  if (std::exchange(is_prepared, true)) return;
  stack_t stack = {};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  stack.ss_sp = memory;
  stack.ss_size = bytes;
  stack.ss_flags = 0;
  sigaltstack(&stack, nullptr);
}

bool in_programs_signal_handler() {
  const auto find_interrupted_frame = [](_Unwind_Context* frame, void* is_interrupted) {
    _Unwind_GetIPInfo(frame, static_cast<int*>(is_interrupted));
    return *static_cast<int*>(is_interrupted) != 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  int is_interrupted = 0;
  if (!has_crashed) _Unwind_Backtrace(find_interrupted_frame, &is_interrupted);
  return is_interrupted != 0;
}

}  // namespace granum::detail::checked

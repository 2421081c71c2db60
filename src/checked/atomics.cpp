// Turns atomics and fences into acquires and releases.
#include "checked/atomics.hpp"

#include "checked/access.hpp"
#include "checked/block.hpp"

namespace granum::detail::checked {

void before_atomic(Turn turn, const Access& access) {
  if (context.thread == nullptr || context.quiet) return;
  if constexpr (gpu_is_in_lock_step)
    wait_for_turn(turn, access);
  else
    maybe_yield();
}

void check_atomic(AccessType type, const Access& access, bool changes_value) {
  if (context.quiet) return;
  ThreadState* const thread = context.thread;
  if (thread == nullptr) return check_access(type, access);
  count_polls(changes_value, access.code);
  // An addition acquires only after a fence. Otherwise any two additions, even to different counters, would order the
  // accesses around them and hide their races.
  if (type != AccessType::atomic_add || thread->has_fenced) acquire(*thread);
  check_access(type, access);
  if constexpr (gpu_is_in_lock_step) note_old_value(access);
  if (type != AccessType::atomic_read) release(*thread);
}

AtomicScope::AtomicScope(const volatile void* address, std::size_t bytes, bool adds, bool needs_old_value) noexcept
    : was_quiet_(context.quiet) {
  const Access access = access_at(address, bytes, __builtin_return_address(0));
  before_atomic(Turn::update, access);
  if (needs_old_value) require_written(access.address, bytes);
  check_atomic(adds ? AccessType::atomic_add : AccessType::atomic_write, access, true);
  context.quiet = true;
}

AtomicScope::~AtomicScope() { context.quiet = was_quiet_; }

void memory_fence() noexcept {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (context.thread == nullptr) return;
  context.thread->has_fenced = true;
  release(*context.thread);
  acquire(*context.thread);
}

}  // namespace granum::detail::checked

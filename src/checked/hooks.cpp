// The functions that code built with -fsanitize=thread calls before each load and store, and in place of each atomic.
// Programs link these and not ThreadSanitizer.
#include "checked/access.hpp"
#include "checked/atomics.hpp"
#include "checked/block.hpp"
#include "checked/copies.hpp"
#include "checked/unmarked.hpp"

namespace granum::detail::checked {
namespace {

// Programs poll and signal through volatile elements, so these accesses count as atomic.
void volatile_access(AccessType type, const Access& access) {
  if (!arena.holds(access.address)) return check_access(type, access);
  before_atomic(type == AccessType::atomic_read ? Turn::load : Turn::update, access);
  check_atomic(type, access, type != AccessType::atomic_read);
}

template <class T>
T load_atomically(const volatile T* address, const void* code) {
  if (!context.quiet) {
    const Access access = access_at(address, sizeof(T), code);
    before_atomic(Turn::load, access);
    check_atomic(AccessType::atomic_read, access, false);
  }
  return __atomic_load_n(address, __ATOMIC_SEQ_CST);
}

// Returns the old value. An update that changes nothing counts as a read. One that `overwrites` ignores the old value,
// so it is always a write, and its target may be unwritten.
template <class T, class Change>
T update_atomically(volatile T* address, bool overwrites, const void* code, const Change& change) {
  if (!context.quiet) {
    const Access access = access_at(address, sizeof(T), code);
    before_atomic(overwrites ? Turn::update : Turn::swap, access);
    const T old = __atomic_load_n(address, __ATOMIC_RELAXED);
    const bool changes = change(old) != old;
    if (!overwrites && changes) require_written(access.address, sizeof(T));
    check_atomic(overwrites || changes ? AccessType::atomic_write : AccessType::atomic_read, access, changes);
  }
  T seen = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(address, &seen, change(seen), true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
  }
  return seen;
}

template <class T>
T compare_exchange(volatile T* address, T expected, T desired, const void* code) {
  return update_atomically(address, false, code, [=](T old) { return old == expected ? desired : old; });
}

}  // namespace

#define GRANUM_CALLER __builtin_return_address(0)

#define GRANUM_ACCESS_HOOKS(kind, type, atomic_type, bytes)                                                           \
  void __tsan_##kind##bytes(void* address) { on_plain_access<type, true>(access_at(address, bytes, GRANUM_CALLER)); } \
  void __tsan_unaligned_##kind##bytes(void* address) {                                                                \
    on_plain_access<type>(access_at(address, bytes, GRANUM_CALLER));                                                  \
  }                                                                                                                   \
  void __tsan_volatile_##kind##bytes(void* address) {                                                                 \
    volatile_access(atomic_type, access_at(address, bytes, GRANUM_CALLER));                                           \
  }                                                                                                                   \
  void __tsan_unaligned_volatile_##kind##bytes(void* address) {                                                       \
    volatile_access(atomic_type, access_at(address, bytes, GRANUM_CALLER));                                           \
  }
#define GRANUM_HOOKS_OF_SIZE(bytes)                                           \
  GRANUM_ACCESS_HOOKS(read, AccessType::read, AccessType::atomic_read, bytes) \
  GRANUM_ACCESS_HOOKS(write, AccessType::write, AccessType::atomic_write, bytes)

#define GRANUM_UPDATE_HOOK(bits, T, name, overwrites, result)                                                        \
  T __tsan_atomic##bits##_##name(volatile T* address, T value, int) {                                                \
    return update_atomically(address, overwrites, GRANUM_CALLER, [=]([[maybe_unused]] T old) { return T(result); }); \
  }
#define GRANUM_SWAP_HOOK(bits, T, strength)                                                                       \
  bool __tsan_atomic##bits##_compare_exchange_##strength(volatile T* address, T* expected, T desired, int, int) { \
    const T wanted = *expected;                                                                                   \
    return (*expected = compare_exchange(address, wanted, desired, GRANUM_CALLER)) == wanted;                     \
  }
#define GRANUM_ATOMIC_HOOKS(bits, T)                                                                               \
  T __tsan_atomic##bits##_load(const volatile T* address, int) { return load_atomically(address, GRANUM_CALLER); } \
  GRANUM_UPDATE_HOOK(bits, T, store, true, value)                                                                  \
  GRANUM_UPDATE_HOOK(bits, T, exchange, true, value)                                                               \
  GRANUM_UPDATE_HOOK(bits, T, fetch_add, false, old + value)                                                       \
  GRANUM_UPDATE_HOOK(bits, T, fetch_sub, false, old - value)                                                       \
  GRANUM_UPDATE_HOOK(bits, T, fetch_and, false, old& value)                                                        \
  GRANUM_UPDATE_HOOK(bits, T, fetch_or, false, old | value)                                                        \
  GRANUM_UPDATE_HOOK(bits, T, fetch_xor, false, old ^ value)                                                       \
  GRANUM_UPDATE_HOOK(bits, T, fetch_nand, false, ~(old & value))                                                   \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* address, T expected, T desired, int, int) {             \
    return compare_exchange(address, expected, desired, GRANUM_CALLER);                                            \
  }                                                                                                                \
  GRANUM_SWAP_HOOK(bits, T, strong)                                                                                \
  GRANUM_SWAP_HOOK(bits, T, weak)

extern "C" {

GRANUM_HOOKS_OF_SIZE(1)
GRANUM_HOOKS_OF_SIZE(2)
GRANUM_HOOKS_OF_SIZE(4)
GRANUM_HOOKS_OF_SIZE(8)
GRANUM_HOOKS_OF_SIZE(16)

GRANUM_ATOMIC_HOOKS(8, std::uint8_t)
GRANUM_ATOMIC_HOOKS(16, std::uint16_t)
GRANUM_ATOMIC_HOOKS(32, std::uint32_t)
GRANUM_ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_read_range(void* address, std::size_t bytes) {
  if (bytes != 0) on_plain_access<AccessType::read>(access_at(address, bytes, GRANUM_CALLER));
}
void __tsan_write_range(void* address, std::size_t bytes) {
  if (bytes != 0) on_plain_access<AccessType::write>(access_at(address, bytes, GRANUM_CALLER));
}
void __tsan_vptr_read(void** address) {
  on_plain_access<AccessType::read, true>(access_at(address, sizeof(void*), GRANUM_CALLER));
  // clang does not instrument the load from the table.
  if (in_kernel()) check_trap(*address, GRANUM_CALLER);
}
void __tsan_vptr_update(void** address, void*) {
  on_plain_access<AccessType::write>(access_at(address, sizeof(void*), GRANUM_CALLER));
}

void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  move_bytes(static_cast<char*>(to), access_at(from, bytes, GRANUM_CALLER), false);
  return to;
}
void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) {
  move_bytes(static_cast<char*>(to), access_at(from, bytes, GRANUM_CALLER), false);
  return to;
}
void* __tsan_memset(void* to, int byte, std::size_t bytes) {
  if (bytes != 0) on_plain_access<AccessType::write>(access_at(to, bytes, GRANUM_CALLER));
  return std::memset(to, byte, bytes);
}

void __tsan_atomic_thread_fence(int) { memory_fence(); }
void __tsan_atomic_signal_fence(int) {}
void __tsan_init() {}

// What -finstrument-functions calls. They are weak so that a profiler can have its own.
[[gnu::weak]] void __cyg_profile_func_enter(void* function, void*) {
  if (context.own.bytes == 0 || context.quiet) return;
  running_thread().calls.enter(GRANUM_CALLER);
  check_marked(function, GRANUM_CALLER);
}
[[gnu::weak]] void __cyg_profile_func_exit(void*, void*) {
  if (context.own.bytes != 0 && !context.quiet) running_thread().calls.leave();
}

// libstdc++ describes the lock in std::atomic<std::shared_ptr> through these. Host threads are not checked for races.
void __tsan_mutex_destroy(void*, unsigned) {}
void __tsan_mutex_pre_lock(void*, unsigned) {}
void __tsan_mutex_post_lock(void*, unsigned, int) {}
int __tsan_mutex_pre_unlock(void*, unsigned) { return 0; }
void __tsan_mutex_post_unlock(void*, unsigned) {}
void __tsan_mutex_pre_signal(void*, unsigned) {}
void __tsan_mutex_post_signal(void*, unsigned) {}

}  // extern "C"
}  // namespace granum::detail::checked

// The atomic instructions of AMD's GPUs, for the device pass. backend/interface.hpp says what each one does.
#pragma once

#include <granum/backend/cuda_hip/atomics.hpp>

#ifdef GRANUM_DEVICE_PASS
namespace granum::detail::hip {

struct Atomics {
  static constexpr bool has_wide_word = false;
  static constexpr int scope = __HIP_MEMORY_SCOPE_AGENT;

  template <class W>
  KOKKOS_FUNCTION static W load(const W* word) {
    return __hip_atomic_load(word, __ATOMIC_RELAXED, scope);
  }

  template <class W>
  KOKKOS_FUNCTION static W load_for_swap(const W* word) {
    return load(word);
  }

  template <class W>
  KOKKOS_FUNCTION static void store(W* word, W value) {
    __hip_atomic_store(word, value, __ATOMIC_RELAXED, scope);
  }

  template <class W>
  KOKKOS_FUNCTION static W load_acquire(const W* word) {
    return __hip_atomic_load(word, __ATOMIC_ACQUIRE, scope);
  }

  template <class W>
  KOKKOS_FUNCTION static void store_release(W* word, W value) {
    __hip_atomic_store(word, value, __ATOMIC_RELEASE, scope);
  }

  template <class W>
  KOKKOS_FUNCTION static W exchange(W* word, W value) {
    return __hip_atomic_exchange(word, value, __ATOMIC_RELAXED, scope);
  }

  template <class W>
  KOKKOS_FUNCTION static W compare_and_swap(W* word, W expected, W desired) {
    __hip_atomic_compare_exchange_strong(word, &expected, desired, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);
    return expected;
  }

  template <AtomicOp op, class T>
  static constexpr bool has_instruction = cuda_hip::has_instruction<op, T>;

  // The compiler adds floats by swapping where the instruction would fail on the host's memory.
  template <AtomicOp op, class T>
  KOKKOS_FUNCTION static T fetch_and_apply(T* address, T value) {
    using Wrapping = std::conditional_t<std::is_floating_point_v<T>, T, Word<sizeof(T)>>;
    if constexpr (op == AtomicOp::add) {
      return __hip_atomic_fetch_add(address, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (op == AtomicOp::sub) {
      return __hip_atomic_fetch_add(address, static_cast<T>(-static_cast<Wrapping>(value)), __ATOMIC_RELAXED, scope);
    } else if constexpr (op == AtomicOp::min) {
      return __hip_atomic_fetch_min(address, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (op == AtomicOp::max) {
      return __hip_atomic_fetch_max(address, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (op == AtomicOp::bit_and) {
      return __hip_atomic_fetch_and(address, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (op == AtomicOp::bit_or) {
      return __hip_atomic_fetch_or(address, value, __ATOMIC_RELAXED, scope);
    } else {
      return __hip_atomic_fetch_xor(address, value, __ATOMIC_RELAXED, scope);
    }
  }

  KOKKOS_FUNCTION static void full_fence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
  KOKKOS_FUNCTION static void acquire_release_fence() { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent"); }

  template <class T, class Action>
  KOKKOS_FUNCTION static T with_lock(const T* address, const Action& action) {
    unsigned* const lock = cuda_hip::lock_for(address);
    // T need not have a default constructor, and the result must be made inside the loop.
    alignas(T) char bytes[sizeof(T)];
    T* result = nullptr;
    // The lanes stay in the loop until all have had their turn. Otherwise the one that holds the lock could be left
    // waiting behind it for those that want the lock.
    while (__ballot(result == nullptr) != 0) {
      if (result != nullptr || exchange(lock, 1U) != 0) continue;
      acquire_release_fence();
      result = ::new (static_cast<void*>(bytes)) T(action());
      store_release(lock, 0U);
    }
    T old = *result;
    result->~T();
    return old;
  }
};

}  // namespace granum::detail::hip
#endif

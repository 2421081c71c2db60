// Atomic operations on values of any type, in relaxed order, and memory fences.
#pragma once

#include <granum/atomic/update.hpp>
#include <granum/atomic/volatile.hpp>

// A `volatile T*` parameter takes plain and volatile pointers alike.
namespace Kokkos {

// Other threads see this thread's earlier writes before its later ones.
KOKKOS_INLINE_FUNCTION void memory_fence() { granum::detail::Atomics::full_fence(); }
KOKKOS_INLINE_FUNCTION void load_fence() { granum::detail::Atomics::acquire_release_fence(); }
KOKKOS_INLINE_FUNCTION void store_fence() { granum::detail::Atomics::acquire_release_fence(); }

template <class T>
KOKKOS_FUNCTION T atomic_load(const volatile T* address) {
  return granum::detail::load_atomically(const_cast<T*>(address));
}

// Stores `value`, and returns what was there.
template <class T>
KOKKOS_FUNCTION T atomic_exchange(volatile T* address, std::type_identity_t<T> value) {
  return granum::detail::exchange_atomically<T>(const_cast<T*>(address), value);
}

template <class T>
KOKKOS_FUNCTION void atomic_store(volatile T* address, std::type_identity_t<T> value) {
  granum::detail::store_atomically<T>(const_cast<T*>(address), value);
}

// Stores `desired` if the bits of `expected` are there. Either way it returns what was there.
template <class T>
KOKKOS_FUNCTION T atomic_compare_exchange(volatile T* address, std::type_identity_t<T> expected,
                                          std::type_identity_t<T> desired) {
  return granum::detail::compare_exchange_atomically<T>(const_cast<T*>(address), expected, desired);
}

#define GRANUM_ATOMIC_FAMILY(name, op, Operand)                                                                 \
  template <class T>                                                                                            \
  KOKKOS_FUNCTION void atomic_##name(volatile T* address, Operand operand) {                                    \
    granum::detail::fetch_and_apply<granum::detail::AtomicOp::op>(address, operand);                            \
  }                                                                                                             \
  template <class T>                                                                                            \
  KOKKOS_FUNCTION T atomic_fetch_##name(volatile T* address, Operand operand) {                                 \
    return granum::detail::fetch_and_apply<granum::detail::AtomicOp::op>(address, operand);                     \
  }                                                                                                             \
  template <class T>                                                                                            \
  KOKKOS_FUNCTION T atomic_##name##_fetch(volatile T* address, Operand operand) {                               \
    return granum::detail::combine<granum::detail::AtomicOp::op>(Kokkos::atomic_fetch_##name(address, operand), \
                                                                 operand);                                      \
  }

// Updates the target in one step that no other thread can interrupt. Each operation has two more forms, such as
// atomic_fetch_add, which returns the old value, and atomic_add_fetch, which returns the new one.
GRANUM_ATOMIC_FAMILY(add, add, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(sub, sub, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(mul, mul, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(div, div, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(mod, mod, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(min, min, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(max, max, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(and, bit_and, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(or, bit_or, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(xor, bit_xor, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(nand, nand, std::type_identity_t<T>)
GRANUM_ATOMIC_FAMILY(lshift, lshift, unsigned)
GRANUM_ATOMIC_FAMILY(rshift, rshift, unsigned)

#undef GRANUM_ATOMIC_FAMILY

#define GRANUM_ATOMIC_STEP(Result, name, by_one)     \
  template <class T>                                 \
  KOKKOS_FUNCTION Result name(volatile T* address) { \
    return Kokkos::by_one(address, T(1));            \
  }

GRANUM_ATOMIC_STEP(void, atomic_inc, atomic_add)
GRANUM_ATOMIC_STEP(void, atomic_dec, atomic_sub)
GRANUM_ATOMIC_STEP(T, atomic_fetch_inc, atomic_fetch_add)
GRANUM_ATOMIC_STEP(T, atomic_fetch_dec, atomic_fetch_sub)
GRANUM_ATOMIC_STEP(T, atomic_inc_fetch, atomic_add_fetch)
GRANUM_ATOMIC_STEP(T, atomic_dec_fetch, atomic_sub_fetch)
#undef GRANUM_ATOMIC_STEP

}  // namespace Kokkos

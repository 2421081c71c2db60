// The proxy for an element of a View with the Atomic trait, through which every access is atomic.
#pragma once

#include <granum/atomic/atomics.hpp>

namespace granum::detail::adl_barrier {

struct FromPointerTag {};

// `Owner` only gives each kind of View a type of its own, because pykokkos-base registers a Python class for each.
template <class T, class... Owner>
class AtomicReference {
 public:
  using value_type = std::remove_const_t<T>;

  KOKKOS_FUNCTION explicit AtomicReference(T& element) : element_(const_cast<value_type*>(&element)) {}
  KOKKOS_FUNCTION AtomicReference(T* element, FromPointerTag) : AtomicReference(*element) {}
  AtomicReference(const AtomicReference&) = default;
  template <class... Other>
    requires(sizeof...(Owner) == 0)
  KOKKOS_FUNCTION AtomicReference(const AtomicReference<T, Other...>& other) : element_(other.element_) {}

  KOKKOS_FUNCTION operator value_type() const { return load(); }
  KOKKOS_FUNCTION value_type load() const { return Kokkos::atomic_load(element_); }
  KOKKOS_FUNCTION void store(const value_type& value) const { Kokkos::atomic_store(writable(), value); }

  // As with std::atomic_ref, an assignment returns the value, not a reference.
  // NOLINTBEGIN(bugprone-unhandled-self-assignment)
  KOKKOS_FUNCTION value_type operator=(const value_type& value) const {
    store(value);
    return value;
  }
  KOKKOS_FUNCTION value_type operator=(const AtomicReference& other) const { return *this = other.load(); }
  template <class... Other>
  KOKKOS_FUNCTION value_type operator=(const AtomicReference<T, Other...>& other) const {
    return *this = other.load();
  }
  // NOLINTEND(bugprone-unhandled-self-assignment)

  KOKKOS_FUNCTION void inc() const { Kokkos::atomic_inc(writable()); }
  KOKKOS_FUNCTION void dec() const { Kokkos::atomic_dec(writable()); }
  KOKKOS_FUNCTION value_type operator++() const { return *this += value_type(1); }
  KOKKOS_FUNCTION value_type operator--() const { return *this -= value_type(1); }
  KOKKOS_FUNCTION value_type operator++(int) const { return Kokkos::atomic_fetch_add(writable(), value_type(1)); }
  KOKKOS_FUNCTION value_type operator--(int) const { return Kokkos::atomic_fetch_sub(writable(), value_type(1)); }

#define GRANUM_ATOMIC_ASSIGNMENT(symbol, name)                                \
  KOKKOS_FUNCTION value_type operator symbol(const value_type& value) const { \
    return Kokkos::atomic_##name##_fetch(writable(), value);                  \
  }
  GRANUM_ATOMIC_ASSIGNMENT(+=, add)
  GRANUM_ATOMIC_ASSIGNMENT(-=, sub)
  GRANUM_ATOMIC_ASSIGNMENT(*=, mul)
  GRANUM_ATOMIC_ASSIGNMENT(/=, div)
  GRANUM_ATOMIC_ASSIGNMENT(%=, mod)
  GRANUM_ATOMIC_ASSIGNMENT(&=, and)
  GRANUM_ATOMIC_ASSIGNMENT(|=, or)
  GRANUM_ATOMIC_ASSIGNMENT(^=, xor)
  GRANUM_ATOMIC_ASSIGNMENT(<<=, lshift)
  GRANUM_ATOMIC_ASSIGNMENT(>>=, rshift)
#undef GRANUM_ATOMIC_ASSIGNMENT

  // A number gets its other operators through the conversion. Those of a class are often templates, which consider no
  // conversions, so they are forwarded here.
#define GRANUM_ATOMIC_OPERATOR(symbol)                             \
  template <class Other>                                           \
    requires std::is_class_v<T>                                    \
  KOKKOS_FUNCTION auto operator symbol(const Other& other) const { \
    return load() symbol static_cast<value_type>(other);           \
  }
  GRANUM_ATOMIC_OPERATOR(+)
  GRANUM_ATOMIC_OPERATOR(-)
  GRANUM_ATOMIC_OPERATOR(*)
  GRANUM_ATOMIC_OPERATOR(/)
  template <class Other>
    requires std::is_class_v<T>
  KOKKOS_FUNCTION bool operator==(const Other& other) const {
    return load() == static_cast<value_type>(other);
  }
#undef GRANUM_ATOMIC_OPERATOR

 private:
  template <class, class...>
  friend class AtomicReference;

  KOKKOS_FUNCTION value_type* writable() const {
    static_assert(!std::is_const_v<T>, "View: the elements are const; write through a View of non-const elements");
    return element_;
  }

  value_type* element_;
};

}  // namespace granum::detail::adl_barrier

// pair: std::pair for kernels.
#pragma once

#include <type_traits>
#include <utility>

#include <granum/base/macros.hpp>

namespace granum::detail {
// No argument converts to this, not even {}.
struct NoPair {
  explicit NoPair(NoPair*);
};
}  // namespace granum::detail

namespace Kokkos {

// Like std::pair, and usable in kernels.
template <class T1, class T2>
struct pair {
 private:
  // Only a pair with a reference declares copy operations, to assign through it. A pair of values keeps the implicit
  // ones and stays trivially copyable. Constraints would say the same, but nvcc then loses the triviality.
  using IfReferences =
      std::conditional_t<std::is_reference_v<T1> || std::is_reference_v<T2>, pair, granum::detail::NoPair>;

 public:
  using first_type = T1;
  using second_type = T2;

  T1 first;
  T2 second;

  pair() = default;
  KOKKOS_FUNCTION constexpr pair(const IfReferences& other) : first(other.first), second(other.second) {}

  GRANUM_ALLOW_HOST_CALLS
  KOKKOS_FUNCTION constexpr pair(const T1& a, const T2& b) : first(a), second(b) {}

  GRANUM_ALLOW_HOST_CALLS
  template <class U, class V>
    requires(std::is_constructible_v<T1, const U&> && std::is_constructible_v<T2, const V&>)
  KOKKOS_FUNCTION constexpr pair(const pair<U, V>& other) : first(other.first), second(other.second) {}

  GRANUM_ALLOW_HOST_CALLS
  template <class U, class V>
    requires(std::is_constructible_v<T1, const U&> && std::is_constructible_v<T2, const V&>)
  KOKKOS_FUNCTION constexpr pair(const std::pair<U, V>& other) : first(other.first), second(other.second) {}

  KOKKOS_FUNCTION constexpr pair& operator=(const IfReferences& other) { return operator=<T1, T2>(other); }

  GRANUM_ALLOW_HOST_CALLS
  template <class U, class V>
  KOKKOS_FUNCTION constexpr pair& operator=(const pair<U, V>& other) {
    first = other.first;
    second = other.second;
    return *this;
  }

  constexpr std::pair<T1, T2> to_std_pair() const { return {first, second}; }
};

GRANUM_ALLOW_HOST_CALLS
template <class T1, class T2>
KOKKOS_FUNCTION constexpr bool operator==(const pair<T1, T2>& a, const pair<T1, T2>& b) {
  return a.first == b.first && a.second == b.second;
}

GRANUM_ALLOW_HOST_CALLS
template <class T1, class T2>
KOKKOS_FUNCTION constexpr bool operator<(const pair<T1, T2>& a, const pair<T1, T2>& b) {
  return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
}
template <class T1, class T2>
KOKKOS_FUNCTION constexpr bool operator>(const pair<T1, T2>& a, const pair<T1, T2>& b) {
  return b < a;
}
template <class T1, class T2>
KOKKOS_FUNCTION constexpr bool operator<=(const pair<T1, T2>& a, const pair<T1, T2>& b) {
  return !(b < a);
}
template <class T1, class T2>
KOKKOS_FUNCTION constexpr bool operator>=(const pair<T1, T2>& a, const pair<T1, T2>& b) {
  return !(a < b);
}

GRANUM_ALLOW_HOST_CALLS
template <class T1, class T2>
KOKKOS_FUNCTION constexpr pair<T1, T2> make_pair(T1 a, T2 b) {
  return {a, b};
}

template <class T1, class T2>
KOKKOS_FUNCTION constexpr pair<T1&, T2&> tie(T1& a, T2& b) {
  return {a, b};
}

}  // namespace Kokkos

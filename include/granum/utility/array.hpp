// Array: std::array for kernels.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <granum/base/failure.hpp>
#include <granum/utility/swap.hpp>

namespace granum::detail {

KOKKOS_FORCEINLINE_FUNCTION constexpr void check_array_index([[maybe_unused]] std::size_t i,
                                                             [[maybe_unused]] std::size_t size) {
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
  if (i >= size) {
    fail_anywhere("Array: index %lld is outside its %lld elements", static_cast<long long>(i),
                  static_cast<long long>(size));
  }
#endif
}

}  // namespace granum::detail

namespace Kokkos {

// Like std::array, and usable in kernels.
template <class T, std::size_t N>
struct Array {
  using value_type = T;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  // Public only so that Array is an aggregate.
  T elements_[N];

  KOKKOS_FUNCTION static constexpr bool empty() noexcept { return false; }
  KOKKOS_FUNCTION static constexpr size_type size() noexcept { return N; }
  KOKKOS_FUNCTION constexpr size_type max_size() const noexcept { return N; }

  KOKKOS_FORCEINLINE_FUNCTION constexpr T& operator[](size_type i) {
    granum::detail::check_array_index(i, N);
    return elements_[i];
  }
  KOKKOS_FORCEINLINE_FUNCTION constexpr const T& operator[](size_type i) const {
    granum::detail::check_array_index(i, N);
    return elements_[i];
  }

  KOKKOS_FUNCTION constexpr T* data() noexcept { return elements_; }
  KOKKOS_FUNCTION constexpr const T* data() const noexcept { return elements_; }
  KOKKOS_FUNCTION constexpr T* begin() noexcept { return elements_; }
  KOKKOS_FUNCTION constexpr const T* begin() const noexcept { return elements_; }
  KOKKOS_FUNCTION constexpr const T* cbegin() const noexcept { return elements_; }
  KOKKOS_FUNCTION constexpr T* end() noexcept { return elements_ + N; }
  KOKKOS_FUNCTION constexpr const T* end() const noexcept { return elements_ + N; }
  KOKKOS_FUNCTION constexpr const T* cend() const noexcept { return elements_ + N; }
};

template <class T>
struct Array<T, 0> {
  using value_type = T;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  KOKKOS_FUNCTION static constexpr bool empty() noexcept { return true; }
  KOKKOS_FUNCTION static constexpr size_type size() noexcept { return 0; }
  KOKKOS_FUNCTION constexpr size_type max_size() const noexcept { return 0; }

  // Generic code names these in loops that never run.
  KOKKOS_FUNCTION T& operator[](size_type) { Kokkos::abort("Array: an Array of no elements was indexed"); }
  KOKKOS_FUNCTION const T& operator[](size_type) const { Kokkos::abort("Array: an Array of no elements was indexed"); }

  KOKKOS_FUNCTION constexpr T* data() noexcept { return nullptr; }
  KOKKOS_FUNCTION constexpr const T* data() const noexcept { return nullptr; }
  KOKKOS_FUNCTION constexpr T* begin() noexcept { return nullptr; }
  KOKKOS_FUNCTION constexpr const T* begin() const noexcept { return nullptr; }
  KOKKOS_FUNCTION constexpr const T* cbegin() const noexcept { return nullptr; }
  KOKKOS_FUNCTION constexpr T* end() noexcept { return nullptr; }
  KOKKOS_FUNCTION constexpr const T* end() const noexcept { return nullptr; }
  KOKKOS_FUNCTION constexpr const T* cend() const noexcept { return nullptr; }
};

template <class T, class... Rest>
Array(T, Rest...) -> Array<T, 1 + sizeof...(Rest)>;

GRANUM_ALLOW_HOST_CALLS
template <class T, std::size_t N>
KOKKOS_FUNCTION constexpr bool operator==(const Array<T, N>& a, const Array<T, N>& b) noexcept {
  for (std::size_t i = 0; i != N; ++i) {
    if (!(a[i] == b[i])) return false;
  }
  return true;
}

GRANUM_ALLOW_HOST_CALLS
template <class T, std::size_t N>
  requires(N == 0 || requires(T& element) { kokkos_swap(element, element); })
KOKKOS_FUNCTION constexpr void kokkos_swap(Array<T, N>& a,
                                           Array<T, N>& b) noexcept(N == 0 || std::is_nothrow_swappable_v<T>) {
  if constexpr (N > 0) kokkos_swap(a.elements_, b.elements_);
}

template <std::size_t I, class T, std::size_t N>
KOKKOS_FUNCTION constexpr T& get(Array<T, N>& a) noexcept {
  static_assert(I < N, "get: the index is past the end of the Array");
  return a.elements_[I];
}
template <std::size_t I, class T, std::size_t N>
KOKKOS_FUNCTION constexpr const T& get(const Array<T, N>& a) noexcept {
  static_assert(I < N, "get: the index is past the end of the Array");
  return a.elements_[I];
}
template <std::size_t I, class T, std::size_t N>
KOKKOS_FUNCTION constexpr T&& get(Array<T, N>&& a) noexcept {
  return static_cast<T&&>(Kokkos::get<I>(a));
}
template <std::size_t I, class T, std::size_t N>
KOKKOS_FUNCTION constexpr const T&& get(const Array<T, N>&& a) noexcept {
  return static_cast<const T&&>(Kokkos::get<I>(a));
}

template <class T, std::size_t N>
KOKKOS_FUNCTION constexpr T* begin(Array<T, N>& a) noexcept {
  return a.begin();
}
template <class T, std::size_t N>
KOKKOS_FUNCTION constexpr const T* begin(const Array<T, N>& a) noexcept {
  return a.begin();
}
template <class T, std::size_t N>
KOKKOS_FUNCTION constexpr T* end(Array<T, N>& a) noexcept {
  return a.end();
}
template <class T, std::size_t N>
KOKKOS_FUNCTION constexpr const T* end(const Array<T, N>& a) noexcept {
  return a.end();
}

}  // namespace Kokkos

namespace granum::detail {

// It copies the elements if `Reference` is an lvalue reference, and otherwise moves them.
GRANUM_ALLOW_HOST_CALLS
template <class Reference, class T, std::size_t... I>
KOKKOS_FUNCTION constexpr Kokkos::Array<std::remove_cv_t<T>, sizeof...(I)> array_from(T* source,
                                                                                      std::index_sequence<I...>) {
  static_assert(!std::is_array_v<T>, "to_array: the array has more than one dimension");
  return {{static_cast<Reference>(source[I])...}};
}

}  // namespace granum::detail

namespace Kokkos {

template <class T, std::size_t N>
KOKKOS_FUNCTION constexpr Array<std::remove_cv_t<T>, N> to_array(T (&source)[N]) {
  return granum::detail::array_from<T&>(source, std::make_index_sequence<N>());
}
template <class T, std::size_t N>
KOKKOS_FUNCTION constexpr Array<std::remove_cv_t<T>, N> to_array(T (&&source)[N]) {
  return granum::detail::array_from<T&&>(source, std::make_index_sequence<N>());
}

}  // namespace Kokkos

template <class T, std::size_t N>
struct std::tuple_size<Kokkos::Array<T, N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t I, class T, std::size_t N>
struct std::tuple_element<I, Kokkos::Array<T, N>> {
  static_assert(I < N, "tuple_element: the index is past the end of the Array");
  using type = T;
};

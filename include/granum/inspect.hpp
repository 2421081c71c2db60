// granum::print and granum::save_npy, which show a View from any memory space.
#pragma once

#include <array>
#include <bit>
#include <iostream>

#include <granum/runtime/inspect.hpp>
#include <granum/view/view.hpp>

namespace granum::detail {

// A View, a DynRankView or an OffsetView.
template <class V>
concept SingleArray = ViewLike<V> || requires { typename V::view_type::impl_mapping; };

template <SingleArray V>
ViewDescriptor descriptor_to_inspect(const V& view) {
  static_assert(is_built_in<typename V::array_layout> && !HasOwnLayout<V> && !V::traits::impl_has_own_accessor,
                "print, save_npy: the layout or accessor is the program's own; copy the elements to a plain View");
  static_assert(std::is_trivially_copyable_v<typename V::value_type>,
                "print, save_npy: the elements must be trivially copyable; for a View of Views, take one at a time");
  if constexpr (ViewLike<V>) {
    return detail::descriptor_of(view);
  } else {
    ViewDescriptor descriptor = detail::descriptor_of(view.impl_view());
    descriptor.rank = static_cast<int>(view.rank());
    return descriptor;
  }
}

template <class T>
void print_element(std::ostream& out, const char* element) {
  std::array<char, sizeof(T)> bytes;
  __builtin_memcpy(bytes.data(), element, sizeof(T));
  const auto value = std::bit_cast<T>(bytes);
  constexpr bool is_printable = requires { out << value; };
  // A char is shown as a number.
  if constexpr (std::is_integral_v<T>)
    out << +value;
  else if constexpr (is_printable)
    out << value;
  else if constexpr (std::is_enum_v<T>)
    out << +static_cast<std::underlying_type_t<T>>(value);
  else
    static_assert(is_printable, "print: the element type needs an operator<< for std::ostream");
}

}  // namespace granum::detail

namespace granum {

// Prints the label, extents and elements of a View, after waiting for all work. Of more than 1,000 elements, it shows
// the first and last three along each dimension. The elements are written with the stream's precision and flags.
template <class V>
void print(const V& view, std::ostream& out = std::cout) {
  static_assert(detail::SingleArray<V>, "print: give a View, DynRankView or OffsetView, or one side of a DualView");
  if constexpr (detail::SingleArray<V>)
    detail::print_view(out, detail::descriptor_to_inspect(view),
                       detail::print_element<typename V::non_const_value_type>);
}

// Writes a View to a file that numpy.load reads, after waiting for all work. If that fails, it throws
// std::runtime_error and leaves an existing file as it was.
template <class V>
void save_npy(const std::filesystem::path& path, const V& view) {
  static_assert(detail::SingleArray<V>, "save_npy: give a View, DynRankView or OffsetView, or one side of a DualView");
  if constexpr (detail::SingleArray<V>) {
    constexpr detail::NumberKind kind = detail::number_kind<typename V::non_const_value_type>;
    static_assert(kind != detail::NumberKind::none && kind != detail::NumberKind::bfloat,
                  "save_npy: NumPy has no such element type; copy the values to a View of numbers, such as float");
    detail::save_view(path, detail::descriptor_to_inspect(view), kind);
  }
}

}  // namespace granum

// mdspan as in C++23, usable in kernels. Elements are also reached with (), because [] takes only one index in C++20.
#pragma once

#include <granum/base/failure.hpp>
#include <granum/mdspan/layouts.hpp>

namespace Kokkos {

template <class T>
struct default_accessor {
  using offset_policy = default_accessor;
  using element_type = T;
  using reference = T&;
  using data_handle_type = T*;

  constexpr default_accessor() = default;
  template <class U>
    requires std::is_convertible_v<U (*)[], T (*)[]>
  KOKKOS_FUNCTION constexpr default_accessor(default_accessor<U>) noexcept {}

  KOKKOS_FORCEINLINE_FUNCTION constexpr T& access(T* data, std::size_t i) const noexcept { return data[i]; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr T* offset(T* data, std::size_t i) const noexcept { return data + i; }
};

// Like std::mdspan, and usable in kernels.
template <class T, class Extents, class Layout = layout_right, class Accessor = default_accessor<T>>
class mdspan {
 public:
  using extents_type = Extents;
  using layout_type = Layout;
  using accessor_type = Accessor;
  using mapping_type = typename Layout::template mapping<Extents>;
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = std::size_t;
  using data_handle_type = typename Accessor::data_handle_type;
  using reference = typename Accessor::reference;

  constexpr mdspan() = default;
  KOKKOS_FUNCTION constexpr mdspan(data_handle_type data, const mapping_type& mapping, const Accessor& accessor = {})
      : data_(data), mapping_(mapping), accessor_(accessor) {}
  KOKKOS_FUNCTION constexpr mdspan(data_handle_type data, const Extents& extents)
      : mdspan(data, mapping_type(extents)) {}
  template <class... Given>
    requires std::is_constructible_v<Extents, Given...>
  KOKKOS_FUNCTION constexpr explicit mdspan(data_handle_type data, Given... given) : mdspan(data, Extents(given...)) {}

  template <class U, class E, class L, class A, class M = typename L::template mapping<E>>
    requires(std::is_constructible_v<mapping_type, const M&> && std::is_constructible_v<Accessor, const A&>)
  KOKKOS_FUNCTION constexpr explicit(!std::is_convertible_v<const M&, mapping_type> ||
                                     !std::is_convertible_v<const A&, Accessor>) mdspan(const mdspan<U, E, L, A>& other)
      : data_(other.data_handle()), mapping_(other.mapping()), accessor_(other.accessor()) {}

  template <class... I>
    requires(sizeof...(I) == Extents::rank() && (std::is_convertible_v<I, index_type> && ...))
  KOKKOS_FORCEINLINE_FUNCTION constexpr reference operator()(I... indices) const {
    return accessor_.access(data_, static_cast<std::size_t>(mapping_(static_cast<index_type>(indices)...)));
  }
  template <granum::detail::ListOf<Extents::rank()> List>
  KOKKOS_FORCEINLINE_FUNCTION constexpr reference operator()(const List& indices) const {
    return element(granum::detail::numbers_of<index_type>(indices), std::make_index_sequence<Extents::rank()>());
  }
#ifdef __cpp_multidimensional_subscript
  template <class... I>
  KOKKOS_FORCEINLINE_FUNCTION constexpr reference operator[](const I&... indices) const {
    return (*this)(indices...);
  }
#else
  template <class I>
  KOKKOS_FORCEINLINE_FUNCTION constexpr reference operator[](const I& index) const {
    return (*this)(index);
  }
#endif

  // These are for the host, and throw std::out_of_range.
  template <class... I>
    requires(sizeof...(I) == Extents::rank() && (std::is_convertible_v<I, index_type> && ...))
  constexpr reference at(I... indices) const {
    return checked_element({{static_cast<std::size_t>(indices)...}});
  }
  template <granum::detail::ListOf<Extents::rank()> List>
  constexpr reference at(const List& indices) const {
    return checked_element(granum::detail::numbers_of<std::size_t>(indices));
  }

  KOKKOS_FUNCTION static constexpr rank_type rank() noexcept { return Extents::rank(); }
  KOKKOS_FUNCTION static constexpr rank_type rank_dynamic() noexcept { return Extents::rank_dynamic(); }
  KOKKOS_FUNCTION static constexpr std::size_t static_extent(rank_type r) noexcept { return Extents::static_extent(r); }
  KOKKOS_FUNCTION constexpr index_type extent(rank_type r) const noexcept { return extents().extent(r); }
  KOKKOS_FUNCTION constexpr index_type stride(rank_type r) const { return mapping_.stride(r); }
  KOKKOS_FUNCTION constexpr size_type size() const noexcept { return extents().impl_size(); }
  KOKKOS_FUNCTION constexpr bool empty() const noexcept { return size() == 0; }

  KOKKOS_FUNCTION constexpr const Extents& extents() const noexcept { return mapping_.extents(); }
  KOKKOS_FUNCTION constexpr const data_handle_type& data_handle() const noexcept { return data_; }
  KOKKOS_FUNCTION constexpr const mapping_type& mapping() const noexcept { return mapping_; }
  KOKKOS_FUNCTION constexpr const Accessor& accessor() const noexcept { return accessor_; }

  KOKKOS_FUNCTION static constexpr bool is_always_unique() { return mapping_type::is_always_unique(); }
  KOKKOS_FUNCTION static constexpr bool is_always_exhaustive() { return mapping_type::is_always_exhaustive(); }
  KOKKOS_FUNCTION static constexpr bool is_always_strided() { return mapping_type::is_always_strided(); }
  KOKKOS_FUNCTION constexpr bool is_unique() const { return mapping_.is_unique(); }
  KOKKOS_FUNCTION constexpr bool is_exhaustive() const { return mapping_.is_exhaustive(); }
  KOKKOS_FUNCTION constexpr bool is_strided() const { return mapping_.is_strided(); }

  KOKKOS_FUNCTION friend constexpr void swap(mdspan& a, mdspan& b) noexcept {
    const mdspan old = a;
    a = b;
    b = old;
  }

 private:
  template <class Indices, std::size_t... R>
  KOKKOS_FORCEINLINE_FUNCTION constexpr reference element(const Indices& indices, std::index_sequence<R...>) const {
    return (*this)(indices.at[R]...);
  }
  constexpr reference checked_element(const granum::detail::Numbers<std::size_t, Extents::rank()>& indices) const {
    for (std::size_t r = 0; r != rank(); ++r)
      if (indices.at[r] >= static_cast<std::size_t>(extent(r)))
        granum::detail::raise_out_of_range(r, indices.at[r], extent(r));
    return element(indices, std::make_index_sequence<Extents::rank()>());
  }

  data_handle_type data_ = {};
  GRANUM_NO_UNIQUE_ADDRESS mapping_type mapping_ = {};
  GRANUM_NO_UNIQUE_ADDRESS Accessor accessor_ = {};
};

template <class T, std::size_t N>
KOKKOS_DEDUCTION_GUIDE mdspan(T (&)[N]) -> mdspan<T, extents<std::size_t, N>>;
template <class T>
KOKKOS_DEDUCTION_GUIDE mdspan(T* const&) -> mdspan<T, extents<std::size_t>>;
template <class T, class... Given>
  requires(sizeof...(Given) > 0 && (std::is_convertible_v<Given, std::size_t> && ...))
KOKKOS_DEDUCTION_GUIDE explicit mdspan(T*, Given...) -> mdspan<T, dextents<std::size_t, sizeof...(Given)>>;
template <class T, class I, std::size_t N>
KOKKOS_DEDUCTION_GUIDE mdspan(T*, const std::array<I, N>&) -> mdspan<T, dextents<std::size_t, N>>;
template <class T, class I, std::size_t... Static>
KOKKOS_DEDUCTION_GUIDE mdspan(T*, const extents<I, Static...>&) -> mdspan<T, extents<I, Static...>>;
template <class T, class M>
KOKKOS_DEDUCTION_GUIDE mdspan(T*, const M&) -> mdspan<T, typename M::extents_type, typename M::layout_type>;
template <class M, class A>
KOKKOS_DEDUCTION_GUIDE mdspan(const typename A::data_handle_type&, const M&, const A&)
    -> mdspan<typename A::element_type, typename M::extents_type, typename M::layout_type, A>;

}  // namespace Kokkos

// The mdspan that says the same as a View.
#pragma once

#include <granum/mdspan/mdspan.hpp>
#include <granum/view/mapping.hpp>

namespace granum::detail {

template <std::size_t Dynamic, std::size_t... Fixed, std::size_t... R>
Kokkos::extents<std::size_t, (R | Kokkos::dynamic_extent)..., Fixed...> natural_extents(Shape<Dynamic, Fixed...>,
                                                                                        std::index_sequence<R...>);

template <class Traits, class Accessor = Kokkos::default_accessor<typename Traits::value_type>>
using NaturalMdspan = Kokkos::mdspan<
    typename Accessor::element_type,
    decltype(natural_extents(typename Traits::dimension(), std::make_index_sequence<Traits::rank_dynamic>())),
    std::conditional_t<
        is_strided<typename Traits::array_layout>, Kokkos::layout_stride,
        DenseOrder<std::is_same_v<typename Traits::array_layout, Kokkos::LayoutLeft>, Kokkos::dynamic_extent>>,
    Accessor>;

template <class View, class Accessor>
KOKKOS_FUNCTION constexpr auto mdspan_of(const View& view, const Accessor& accessor) {
  using Span = NaturalMdspan<typename View::traits, Accessor>;
  using Extents = typename Span::extents_type;
  Numbers<std::size_t, Extents::rank()> strides;
  for (std::size_t r = 0; r != Extents::rank(); ++r) strides.at[r] = view.stride(r);
  const Kokkos::layout_stride::mapping<Extents> strided(
      Extents::impl_from([&](std::size_t r) { return view.extent(r); }), strides);
  return Span(view.data(), typename Span::mapping_type(strided), accessor);
}

}  // namespace granum::detail

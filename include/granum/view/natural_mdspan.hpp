// A View's natural mdspan, which is the one with the same elements, extents and strides.
#pragma once

#include <granum/mdspan/mdspan.hpp>
#include <granum/view/mapping.hpp>

namespace granum::detail {

template <std::size_t Dynamic, std::size_t... Fixed, std::size_t... R>
Kokkos::extents<std::size_t, (R | Kokkos::dynamic_extent)..., Fixed...> natural_extents(Shape<Dynamic, Fixed...>,
                                                                                        std::index_sequence<R...>);

// This is a class so that the compiler works it out once for all Views of one layout and shape.
template <class Layout, class S>
struct NaturalMdspanTypes {
  using extents_type = decltype(detail::natural_extents(S(), std::make_index_sequence<S::rank_dynamic>()));
  using layout_type =
      std::conditional_t<is_strided<Layout> || !is_built_in<Layout>, Kokkos::layout_stride,
                         std::conditional_t<std::is_same_v<Layout, Kokkos::LayoutLeft>, Kokkos::layout_left_padded<>,
                                            Kokkos::layout_right_padded<>>>;
  using mapping_type = typename layout_type::template mapping<extents_type>;
};

// Returns the mdspan mapping `M` that places elements as `map` does. It fails if there is none.
template <class M, class Map>
KOKKOS_FUNCTION constexpr M mapping_like(const Map& map) {
  if constexpr (requires { M(map.mapping()); }) {
    return M(map.mapping());
  } else {
    using Extents = typename M::extents_type;
    Numbers<typename M::index_type, Extents::rank()> strides;
    for (std::size_t r = 0; r != Extents::rank(); ++r) strides.at[r] = typename M::index_type(map.stride(r));
    const auto extents = Extents::impl_from([&](std::size_t r) { return map.extent(r); });
    return M(Kokkos::layout_stride::mapping<Extents>(extents, strides));
  }
}

// Two steps, because nvcc 12.2 goes on to check the constructors even if there is no such member.
template <class Map, class Accessor>
concept HasAccessorFor =
    requires(const Map& map) { map.accessor(); } && requires(const Map& map) { Accessor(map.accessor()); };

// Returns the accessor that `map` holds, or a new one if it holds none that converts.
template <class Accessor, class Map>
KOKKOS_FUNCTION constexpr Accessor accessor_like([[maybe_unused]] const Map& map) {
  if constexpr (HasAccessorFor<Map, Accessor>)
    return Accessor(map.accessor());
  else
    return Accessor();
}

template <class V>
concept HasOwnLayout = V::impl_mapping::has_own_layout;

// What allocations and copies need for a View with a program's own mdspan layout. See mdspan_arguments.hpp.
template <HasOwnLayout V>
ViewDescriptor descriptor_of(const V& view);
template <class To, class From>
void check_own_layouts(const To& to, const From& from);

}  // namespace granum::detail

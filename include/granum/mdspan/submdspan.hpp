// submdspan as in C++26: works out the extents, layout and offset of a part of an mdspan.
#pragma once

#include <granum/mdspan/mdspan.hpp>
#include <granum/mdspan/slices.hpp>

namespace Kokkos {

template <class Mapping>
struct submdspan_mapping_result {
  Mapping mapping = {};
  std::size_t offset = 0;
};
template <class Mapping>
KOKKOS_DEDUCTION_GUIDE submdspan_mapping_result(Mapping, std::size_t) -> submdspan_mapping_result<Mapping>;

}  // namespace Kokkos

namespace granum::detail {

// The result of slicing `Extents`. Its static members follow from the types of the slices, and an object holds the
// ranges that their values select.
template <class Extents, class... Slices>
struct Submdspan {
  static_assert(sizeof...(Slices) == Extents::rank(), "submdspan: give one slice for each dimension");
  static constexpr std::size_t parent_rank = sizeof...(Slices);
  static constexpr std::size_t rank = (std::size_t{0} + ... + (SliceTraits<Slices>::info.kept ? 1 : 0));
  static constexpr SliceInfo infos[parent_rank + 1] = {SliceTraits<Slices>::info..., {}};

  // The static extent of the result's dimension N, which comes from the N-th slice that keeps its dimension.
  template <std::size_t N>
  static constexpr std::size_t static_extent = [] {
    std::size_t r = 0;
    for (std::size_t seen = 0; !infos[r].kept || seen++ != N;) ++r;
    return infos[r].whole ? Extents::static_extent(r) : infos[r].count;
  }();
  template <std::size_t... N>
  static Kokkos::extents<typename Extents::index_type, static_extent<N>...> shape(std::index_sequence<N...>);
  using extents_type = decltype(shape(std::make_index_sequence<rank>()));

  // Whether `count` adjacent dimensions, starting at the `from`-th fastest, are selected without gaps: the slowest of
  // them with a step of 1, and the others whole.
  static constexpr bool is_contiguous(bool left, std::size_t from, std::size_t count) {
    bool contiguous = from + count <= parent_rank;
    for (std::size_t n = from; contiguous && n != from + count; ++n) {
      const SliceInfo info = infos[left ? n : parent_rank - 1 - n];
      contiguous = n + 1 == from + count ? info.unit_step : info.whole;
    }
    return contiguous;
  }
  // Keeps the parent's order, without or else with padding, if the types of the slices guarantee that it fits.
  // Otherwise the result is strided.
  template <class Layout>
  static constexpr auto choose_layout() {
    if constexpr (std::is_same_v<Layout, Kokkos::layout_stride>) {
      return Layout();
    } else {
      constexpr bool left = Layout::impl_left;
      constexpr bool fits_padded = [] {
        for (std::size_t from = 1; rank > 1 && from < parent_rank; ++from)
          if (is_contiguous(left, 0, 1) && is_contiguous(left, from, rank - 1)) return true;
        return false;
      }();
      using Unpadded = std::conditional_t<left, Kokkos::layout_left, Kokkos::layout_right>;
      if constexpr (is_contiguous(left, 0, rank) && (rank <= 1 || std::is_same_v<Layout, Unpadded>))
        return Unpadded();
      else if constexpr (fits_padded)
        return std::conditional_t<left, Kokkos::layout_left_padded<>, Kokkos::layout_right_padded<>>();
      else
        return Kokkos::layout_stride();
    }
  }
  // nvcc 12.2 refuses a host function in device code even inside decltype.
  template <class Layout>
  struct LayoutFor {
    using type = decltype(choose_layout<Layout>());
  };

  KOKKOS_FUNCTION constexpr explicit Submdspan([[maybe_unused]] const Extents& parent, const Slices&... slices) {
    [[maybe_unused]] std::size_t r = 0;
    [[maybe_unused]] std::size_t n = 0;
    (add_slice(slices, parent, r++, n), ...);
  }
  KOKKOS_FUNCTION constexpr extents_type extents() const {
    return extents_type::impl_from([this](std::size_t n) { return ranges[parent_dimension[n]].count; });
  }

  // Records the slice of the parent's dimension `r`. `n` counts the dimensions that have been kept.
  template <class Slice>
  KOKKOS_FUNCTION constexpr void add_slice(const Slice& slice, const Extents& parent, std::size_t r, std::size_t& n) {
    ranges[r] = SliceTraits<Slice>::range_of(slice, parent.extent(r));
    parent_dimension[n] = r;
    if constexpr (SliceTraits<Slice>::info.kept) ++n;
  }

  SliceRange ranges[parent_rank + 1] = {};
  std::size_t parent_dimension[parent_rank + 1] = {};  // for each dimension of the result
};

}  // namespace granum::detail

namespace Kokkos {

// Slices a mapping of a standard layout. For a layout of its own, a program writes an overload beside that layout.
template <class M, class... Slices>
  requires std::is_base_of_v<granum::detail::MappingBase<typename M::extents_type>, M>
KOKKOS_FUNCTION constexpr auto submdspan_mapping(const M& parent, Slices... slices) {
  using Sub = granum::detail::Submdspan<typename M::extents_type, Slices...>;
  using Extents = typename Sub::extents_type;
  using Layout = typename Sub::template LayoutFor<typename M::layout_type>::type;
  const Sub sub(parent.extents(), slices...);
  granum::detail::Numbers<typename M::index_type, Sub::rank> strides;
  for (std::size_t n = 0; n != Sub::rank; ++n)
    strides.at[n] = static_cast<typename M::index_type>(parent.stride(sub.parent_dimension[n]) *
                                                        sub.ranges[sub.parent_dimension[n]].step);
  std::size_t offset = 0;
  for (std::size_t r = 0; r != Sub::parent_rank; ++r) offset += sub.ranges[r].first * parent.stride(r);
  // An empty slice may start past the end.
  const auto span = static_cast<std::size_t>(parent.required_span_size());
  using Result = typename Layout::template mapping<Extents>;
  return submdspan_mapping_result<Result>{Result(layout_stride::mapping<Extents>(sub.extents(), strides)),
                                          offset < span ? offset : span};
}

template <class Index, std::size_t... Static, class... Slices>
KOKKOS_FUNCTION constexpr auto submdspan_extents(const extents<Index, Static...>& parent, Slices... slices) {
  return granum::detail::Submdspan<extents<Index, Static...>, Slices...>(parent, slices...).extents();
}

template <class T, class Extents, class Layout, class Accessor, class... Slices>
KOKKOS_FUNCTION constexpr auto submdspan(const mdspan<T, Extents, Layout, Accessor>& parent, Slices... slices) {
  const auto sub = submdspan_mapping(parent.mapping(), slices...);
  return Kokkos::mdspan(parent.accessor().offset(parent.data_handle(), sub.offset), sub.mapping,
                        typename Accessor::offset_policy(parent.accessor()));
}

}  // namespace Kokkos

// submdspan, as in C++26. A slice is an index, a pair, full_extent or a strided_slice.
#pragma once

#include <granum/mdspan/mdspan.hpp>

namespace Kokkos {

struct full_extent_t {
  explicit full_extent_t() = default;
};
inline constexpr full_extent_t full_extent;

template <class Offset, class Extent, class Stride>
struct strided_slice {
  using offset_type = Offset;
  using extent_type = Extent;
  using stride_type = Stride;
  [[no_unique_address]] Offset offset = {};
  [[no_unique_address]] Extent extent = {};
  [[no_unique_address]] Stride stride = {};
};
template <class Offset, class Extent, class Stride>
KOKKOS_DEDUCTION_GUIDE strided_slice(Offset, Extent, Stride) -> strided_slice<Offset, Extent, Stride>;

template <class Mapping>
struct submdspan_mapping_result {
  Mapping mapping = {};
  std::size_t offset = 0;
};
template <class Mapping>
KOKKOS_DEDUCTION_GUIDE submdspan_mapping_result(Mapping, std::size_t) -> submdspan_mapping_result<Mapping>;

}  // namespace Kokkos

namespace granum::detail {

template <class T>
concept KnownNumber = requires { typename std::integral_constant<std::size_t, std::size_t(T::value)>; };

template <class T>
KOKKOS_FUNCTION constexpr std::size_t number([[maybe_unused]] const T& x) {
  if constexpr (KnownNumber<T>)
    return T::value;
  else
    return static_cast<std::size_t>(x);
}

// What a slice takes from one dimension.
struct Taken {
  std::size_t first, count, step;
};

// What its type tells of a slice.
struct SliceKind {
  bool kept = true, whole = false, unit_step = true;
  std::size_t count = Kokkos::dynamic_extent;
};

template <class Slice>
struct SliceTraits {
  static constexpr bool whole = std::is_convertible_v<Slice, Kokkos::full_extent_t>;
  static constexpr SliceKind kind = {whole, whole, whole};
  KOKKOS_FUNCTION static constexpr Taken take([[maybe_unused]] const Slice& slice,
                                              [[maybe_unused]] std::size_t extent) {
    if constexpr (whole)
      return {0, extent, 1};
    else
      return {number(slice), 1, 1};
  }
};

template <template <class...> class Pair, class Begin, class End>
  requires(std::is_convertible_v<Begin, std::size_t> && std::is_convertible_v<End, std::size_t>)
struct SliceTraits<Pair<Begin, End>> {
  static constexpr SliceKind kind = [] {
    if constexpr (KnownNumber<Begin> && KnownNumber<End>) return SliceKind{.count = End::value - Begin::value};
    return SliceKind{};
  }();
  KOKKOS_FUNCTION static constexpr Taken take(const Pair<Begin, End>& slice, std::size_t) {
    // Unpacking a std::pair calls std::get, which kernels cannot.
    if constexpr (requires { slice.first; }) {
      return {number(slice.first), number(slice.second) - number(slice.first), 1};
    } else {
      const auto& [begin, end] = slice;
      return {number(begin), number(end) - number(begin), 1};
    }
  }
};

template <template <class, std::size_t> class List, class T>
  requires ListOf<List<T, 2>, 2>
struct SliceTraits<List<T, 2>> {
  static constexpr SliceKind kind = {};
  KOKKOS_FUNCTION static constexpr Taken take(const List<T, 2>& slice, std::size_t) {
    const auto ends = numbers_of<std::size_t>(slice);
    return {ends.at[0], ends.at[1] - ends.at[0], 1};
  }
};

template <class Offset, class Extent, class Stride>
struct SliceTraits<Kokkos::strided_slice<Offset, Extent, Stride>> {
  KOKKOS_FUNCTION static constexpr Taken take(const Kokkos::strided_slice<Offset, Extent, Stride>& slice, std::size_t) {
    const std::size_t count = number(slice.extent) == 0 ? 0 : (number(slice.extent) - 1) / number(slice.stride) + 1;
    return {number(slice.offset), count, count > 1 ? number(slice.stride) : 1};
  }
  static constexpr SliceKind kind = [] {
    SliceKind known{.unit_step = false};
    if constexpr (KnownNumber<Stride>) known.unit_step = Stride::value == 1;
    if constexpr (KnownNumber<Extent> && KnownNumber<Stride>) known.count = take({}, 0).count;
    return known;
  }();
};

template <class Extents, class... Slices>
struct Submdspan {
  static_assert(sizeof...(Slices) == Extents::rank(), "submdspan: give one slice for each dimension");
  static constexpr std::size_t parent_rank = sizeof...(Slices);
  static constexpr std::size_t rank = (std::size_t{0} + ... + (SliceTraits<Slices>::kind.kept ? 1 : 0));
  static constexpr SliceKind kinds[parent_rank + 1] = {SliceTraits<Slices>::kind..., {}};

  template <std::size_t N>
  static constexpr std::size_t static_extent = [] {
    std::size_t r = 0;
    for (std::size_t seen = 0; !kinds[r].kept || seen++ != N;) ++r;
    return kinds[r].whole ? Extents::static_extent(r) : kinds[r].count;
  }();
  template <std::size_t... N>
  static Kokkos::extents<typename Extents::index_type, static_extent<N>...> shape(std::index_sequence<N...>);
  using extents_type = decltype(shape(std::make_index_sequence<rank>()));

  // Whether the slices, from the `from`th fastest on, take `count` neighbouring dimensions without gaps.
  static constexpr bool takes_block(bool left, std::size_t from, std::size_t count) {
    bool block = from + count <= parent_rank;
    for (std::size_t n = from; block && n != from + count; ++n) {
      const SliceKind kind = kinds[left ? n : parent_rank - 1 - n];
      block = n + 1 == from + count ? kind.unit_step : kind.whole;
    }
    return block;
  }
  template <class Layout>
  static constexpr auto choose_layout() {
    if constexpr (std::is_same_v<Layout, Kokkos::layout_stride>) {
      return Layout();
    } else {
      constexpr bool left = Layout::impl_left;
      constexpr bool rows = [] {
        for (std::size_t from = 1; rank > 1 && from < parent_rank; ++from)
          if (takes_block(left, 0, 1) && takes_block(left, from, rank - 1)) return true;
        return false;
      }();
      if constexpr (takes_block(left, 0, rank) && (rank <= 1 || std::is_same_v<Layout, DenseOrder<left, 0>>))
        return DenseOrder<left, 0>();
      else if constexpr (rows)
        return DenseOrder<left, Kokkos::dynamic_extent>();
      else
        return Kokkos::layout_stride();
    }
  }

  KOKKOS_FUNCTION constexpr explicit Submdspan([[maybe_unused]] const Extents& parent, const Slices&... slices) {
    [[maybe_unused]] std::size_t r = 0;
    [[maybe_unused]] std::size_t n = 0;
    ((taken[r] = SliceTraits<Slices>::take(slices, parent.extent(r)), source[n] = r++, n += kept<Slices> ? 1 : 0), ...);
  }
  KOKKOS_FUNCTION constexpr extents_type extents() const {
    return extents_type::impl_from([this](std::size_t n) { return taken[source[n]].count; });
  }

  template <class Slice>
  static constexpr bool kept = SliceTraits<Slice>::kind.kept;
  Taken taken[parent_rank + 1] = {};
  std::size_t source[parent_rank + 1] = {};  // the parent's dimension for each of the result's
};

// Found through the base class of the standard mappings, beside the overloads that programs write for their own.
template <class M, class... Slices>
  requires std::is_base_of_v<MappingBase<typename M::extents_type>, M>
KOKKOS_FUNCTION constexpr auto submdspan_mapping(const M& parent, Slices... slices) {
  using Sub = Submdspan<typename M::extents_type, Slices...>;
  using Extents = typename Sub::extents_type;
  using Layout = decltype(Sub::template choose_layout<typename M::layout_type>());
  const Sub sub(parent.extents(), slices...);
  Numbers<typename M::index_type, Sub::rank> strides;
  for (std::size_t n = 0; n != Sub::rank; ++n)
    strides.at[n] = static_cast<typename M::index_type>(parent.stride(sub.source[n]) * sub.taken[sub.source[n]].step);
  std::size_t offset = 0;
  for (std::size_t r = 0; r != Sub::parent_rank; ++r) offset += sub.taken[r].first * parent.stride(r);
  // An empty slice may start past the end.
  const auto span = static_cast<std::size_t>(parent.required_span_size());
  using Result = typename Layout::template mapping<Extents>;
  return Kokkos::submdspan_mapping_result<Result>{
      Result(Kokkos::layout_stride::mapping<Extents>(sub.extents(), strides)), offset < span ? offset : span};
}

}  // namespace granum::detail

namespace Kokkos {

template <class Index, std::size_t... Static, class... Slices>
KOKKOS_FUNCTION constexpr auto submdspan_extents(const extents<Index, Static...>& parent, Slices... slices) {
  return granum::detail::Submdspan<extents<Index, Static...>, Slices...>(parent, slices...).extents();
}

template <class T, class Extents, class Layout, class Accessor, class... Slices>
KOKKOS_FUNCTION constexpr auto submdspan(const mdspan<T, Extents, Layout, Accessor>& parent, Slices... slices) {
  const auto sub = submdspan_mapping(parent.mapping(), slices...);
  using Mapping = decltype(sub.mapping);
  return mdspan<T, typename Mapping::extents_type, typename Mapping::layout_type, typename Accessor::offset_policy>(
      parent.accessor().offset(parent.data_handle(), sub.offset), sub.mapping,
      typename Accessor::offset_policy(parent.accessor()));
}

}  // namespace Kokkos

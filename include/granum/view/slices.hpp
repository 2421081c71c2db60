// The arithmetic and the result type of a subview.
#pragma once

#include <granum/view/checks.hpp>
#include <granum/view/storage.hpp>

namespace Kokkos {

struct ALL_t {
  KOKKOS_FUNCTION constexpr ALL_t operator()() const { return {}; }
  KOKKOS_FUNCTION constexpr bool operator==(const ALL_t&) const { return true; }
};
inline constexpr ALL_t ALL;

}  // namespace Kokkos

namespace granum::detail {

template <class T>
concept RangeSlice = IndexArgument<decltype(T::first)> && IndexArgument<decltype(T::second)>;
template <class T>
concept Slice = IndexArgument<T> || RangeSlice<T> || std::is_same_v<T, Kokkos::ALL_t>;

enum class Cut { index, range, all };
template <class T>
inline constexpr Cut cut_of = IndexArgument<T> ? Cut::index
                              : RangeSlice<T>  ? Cut::range
                                               : Cut::all;

// Where a subview starts, and its extents and strides.
template <class... Slices>
struct Sliced {
  static constexpr int rank = (0 + ... + (cut_of<Slices> != Cut::index ? 1 : 0));

  Sliced() = default;
  template <class ParentStorage>
  KOKKOS_FORCEINLINE_FUNCTION explicit Sliced(const ParentStorage& parent, const Slices&... slices) {
    int from = 0;
    int to = 0;
    (take(parent, slices, from++, to), ...);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::size_t extent(int r) const { return extents[r]; }
  KOKKOS_FORCEINLINE_FUNCTION std::size_t stride(int r) const { return strides[r]; }

  template <class ParentStorage, class S>
  KOKKOS_FORCEINLINE_FUNCTION void take(const ParentStorage& parent, const S& slice, int from, int& to) {
    std::size_t begin = 0;
    std::size_t end = parent.map.extent(from);
    if constexpr (cut_of<S> == Cut::index) {
      begin = static_cast<std::size_t>(slice);
      end = begin + 1;
    } else if constexpr (cut_of<S> == Cut::range) {
      begin = static_cast<std::size_t>(slice.first);
      end = static_cast<std::size_t>(slice.second);
    }
    if (checks_bounds && (begin > end || end > parent.map.extent(from)))
      fail_anywhere("subview of \"%s\": [%ld, %ld) in dimension %d is outside its extent of %lu; check the bounds",
                    parent.name(), static_cast<long>(begin), static_cast<long>(end), from, parent.map.extent(from));
    offset += begin * parent.map.stride(from);
    if constexpr (cut_of<S> != Cut::index) {
      extents[to] = end - begin;
      strides[to++] = parent.map.stride(from);
    }
  }

  std::size_t offset = 0;
  std::size_t extents[rank > 0 ? rank : 1] = {};
  std::size_t strides[rank > 0 ? rank : 1] = {};
};

template <class Traits, Cut... Cuts>
struct SubviewType {
  using Parent = typename Traits::dimension;
  using Layout = typename Traits::array_layout;
  static constexpr Cut cuts[sizeof...(Cuts) + 1] = {Cuts..., Cut::index};
  static constexpr int rank = (0 + ... + (Cuts != Cut::index ? 1 : 0));

  // Whether the subview is again LayoutLeft or LayoutRight, if need be with padding.
  static constexpr bool keeps_layout = [] {
    constexpr bool left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
    const auto nth_fastest = [](int n) { return cuts[left ? n : Parent::rank - 1 - n]; };
    bool dense = rank > 0 && nth_fastest(rank - 1) != Cut::index;
    for (int n = left ? 1 : 0; n < rank - 1; ++n) dense &= nth_fastest(n) == Cut::all;
    if (!is_built_in<Layout>) return false;
    return rank == 0 || (nth_fastest(0) != Cut::index && (rank <= 2 || dense));
  }();

  // The fixed extent of the subview's `n`th dimension from the end: 0 unless it and all after it are taken whole.
  static consteval std::size_t fixed_from_end(int n) {
    for (int r = Parent::rank - 1; r >= 0 && cuts[r] != Cut::range; --r)
      if (cuts[r] == Cut::all && n-- == 0) return Parent::fixed(r);
    return 0;
  }
  static constexpr int fixed_count = [] {
    int n = 0;
    for (int r = Parent::rank - 1; r >= Parent::rank_dynamic && cuts[r] != Cut::range; --r)
      n += cuts[r] == Cut::all ? 1 : 0;
    return n;
  }();
  template <int... N>
  static Shape<rank - fixed_count, fixed_from_end(fixed_count - 1 - N)...> shape(std::integer_sequence<int, N...>);

  using type = Kokkos::View<
      DataTypeOf<typename Traits::value_type, decltype(shape(std::make_integer_sequence<int, fixed_count>()))>,
      std::conditional_t<keeps_layout, Layout, Kokkos::LayoutStride>, typename Traits::device_type,
      Kokkos::MemoryTraits<Traits::memory_traits::impl_value & ~unsigned{Kokkos::Aligned}>>;
};

template <class Traits, class... Slices>
using SubviewOf = typename SubviewType<Traits, cut_of<Slices>...>::type;

}  // namespace granum::detail

// MDRangePolicy: a loop over a box of indices.
#pragma once

#include <granum/policy/range.hpp>
#include <granum/utility/array.hpp>

namespace granum::detail {

// An argument of MDRangePolicy's constructor, with one number for each dimension. It converts from a braced list of any
// integer types, an array or an Array. With `MayBeShort`, missing numbers are 0.
template <class Index, int Rank, bool MayBeShort>
struct PointArgument {
  PointArgument() = default;
  template <IndexArgument... Given>
    requires(MayBeShort ? sizeof...(Given) <= Rank : sizeof...(Given) == Rank)
  PointArgument(Given... given) : point{{convert(given)...}} {}
  template <IndexArgument T, std::size_t N>
  PointArgument(const T (&given)[N]) {
    assign<N>(given);
  }
  // This accepts doubled braces around bounds of several types, as in {{0, n}}.
  struct AnyBound {
    template <IndexArgument T>
    AnyBound(T given) : value(convert(given)) {}
    operator std::int64_t() const { return value; }
    std::int64_t value;
  };
  template <std::size_t N>
  PointArgument(const AnyBound (&given)[N]) {
    assign<N>(given);
  }
  template <IndexArgument T, std::size_t N>
  PointArgument(const Kokkos::Array<T, N>& given) {
    assign<N>(given);
  }

  template <class T>
  static std::int64_t convert(const T& given) {
    return detail::checked_bound<std::int64_t>(detail::checked_bound<Index>(given, "MDRangePolicy"), "MDRangePolicy");
  }
  template <std::size_t N, class List>
  void assign(const List& given) {
    static_assert(MayBeShort ? N <= Rank : N == Rank, "MDRangePolicy: give one bound for each dimension of the Rank");
    for (std::size_t r = 0; r < N; ++r) point[r] = convert(given[r]);
  }

  Kokkos::Array<std::int64_t, Rank> point = {};
};

}  // namespace granum::detail

namespace Kokkos {

// The indices of a box, given by its lower and upper corners and optionally by tile sizes. It needs a Rank among its
// template arguments, and takes those of RangePolicy too.
template <class... Args>
struct MDRangePolicy : granum::detail::PolicyTraits<Args...> {
  using traits = granum::detail::PolicyTraits<Args...>;
  static_assert(!std::is_void_v<typename traits::iteration_pattern>,
                "MDRangePolicy: add a Rank to the template arguments");
  using execution_space = typename traits::execution_space;
  using execution_policy = MDRangePolicy;
  using member_type = typename traits::index_type;
  using range_policy = RangePolicy<Args...>;

  static constexpr int rank = traits::iteration_pattern::rank;
  static_assert(rank >= 1 && rank <= granum::detail::Box::max_rank, "MDRangePolicy: the Rank must be from 1 to 6");
  static constexpr Iterate outer_direction =
      granum::detail::resolve_direction<execution_space>(traits::iteration_pattern::outer_direction);
  static constexpr Iterate inner_direction =
      granum::detail::resolve_direction<execution_space>(traits::iteration_pattern::inner_direction);
  static constexpr Iterate Left = Iterate::Left, Right = Iterate::Right;

  using array_index_type = std::int64_t;
  using point_type = Array<array_index_type, rank>;
  using tile_type = Array<array_index_type, rank>;

  static constexpr int impl_rank = rank;
  static constexpr bool impl_first_fastest = inner_direction == Iterate::Left;
  // The index is signed unless the program chose otherwise, so that bounds may be negative.
  using impl_index = std::conditional_t<traits::index_type_is_defaulted, std::int64_t, member_type>;

 private:
  // Naming `rank` here would instantiate MDRangePolicy<> while the compiler deduces a policy's arguments.
  using Bounds_ = granum::detail::PointArgument<impl_index, traits::iteration_pattern::rank, false>;
  using Tile_ = granum::detail::PointArgument<std::int64_t, traits::iteration_pattern::rank, true>;

 public:
  MDRangePolicy() = default;
  MDRangePolicy(const Bounds_& lower, const Bounds_& upper, const Tile_& tile = {})
      : MDRangePolicy(execution_space(), lower, upper, tile) {}
  template <class Exec>
    requires std::is_convertible_v<const Exec&, execution_space>
  MDRangePolicy(const Exec& space, const Bounds_& lower, const Bounds_& upper, const Tile_& tile = {})
      : m_space(space), m_lower(lower.point), m_upper(upper.point), m_tile(tile.point) {
    for (int r = 0; r < rank; ++r)
      if (m_upper[r] < m_lower[r])
        granum::detail::fail(
            "MDRangePolicy: dimension %d begins at %ld, after its end at %ld; put the lower bounds first", r,
            static_cast<long>(m_lower[r]), static_cast<long>(m_upper[r]));
    const tile_type recommended = tile_size_recommended();
    for (int r = 0; r < rank; ++r)
      if (m_tile[r] <= 0) m_tile[r] = filled_tile_[r] = recommended[r];
  }
  template <class... Other>
  MDRangePolicy(const MDRangePolicy<Other...>& other)
      : MDRangePolicy(other.m_space, other.m_lower, other.m_upper, other.impl_given_tile()) {}

  KOKKOS_FUNCTION const execution_space& space() const { return m_space; }

  // A tile is only a hint: one that is too large for a GPU block is made smaller.
  int max_total_tile_size() const { return execution_space::impl_on_gpu ? 1024 : __INT_MAX__; }

  // The host takes whole rows. A GPU takes 64 indices along the fastest dimension and 4 along the next.
  tile_type tile_size_recommended() const {
    tile_type tile = {};
    for (int axis = 0; axis < rank; ++axis) {
      const int r = impl_dimension_of(axis);
      const array_index_type row = m_upper[r] > m_lower[r] ? m_upper[r] - m_lower[r] : 1;
      tile[r] = execution_space::impl_on_gpu ? (axis == 0 ? 64 : axis == 1 ? 4 : 1) : (axis == 0 ? row : 1);
    }
    return tile;
  }

  // The sizes that the program chose, with 0 where the engine is free to choose.
  tile_type impl_given_tile() const {
    tile_type tile = {};
    for (int r = 0; r < rank; ++r) tile[r] = m_tile[r] == filled_tile_[r] ? 0 : m_tile[r];
    return tile;
  }

  granum::detail::Box impl_shape() const {
    const tile_type tile = impl_given_tile();
    granum::detail::Box box;
    box.rank = rank;
    for (int axis = 0; axis < rank; ++axis) {
      box.begin[axis] = m_lower[impl_dimension_of(axis)];
      box.end[axis] = m_upper[impl_dimension_of(axis)];
      box.tile[axis] = tile[impl_dimension_of(axis)];
    }
    box.tiles_reversed = outer_direction != inner_direction;
    box.schedule.dynamic = traits::impl_dynamic;
    return box;
  }

  // These are public because programs read them.
  execution_space m_space;
  point_type m_lower = {};
  point_type m_upper = {};
  tile_type m_tile = {};

 private:
  tile_type filled_tile_ = {};  // the recommended sizes that stand in m_tile for those left out

  // Axis 0 of a Box varies fastest. This gives the policy's dimension for an axis.
  static constexpr int impl_dimension_of(int axis) { return impl_first_fastest ? axis : rank - 1 - axis; }
};

template <class L, class U, std::size_t N, class T = int, std::size_t M = 1>
MDRangePolicy(const L (&)[N], const U (&)[N], const T (&)[M] = {0}) -> MDRangePolicy<Rank<N>>;
template <class L, class U, std::size_t N, class T = int, std::size_t M = 1>
MDRangePolicy(const DefaultExecutionSpace&, const L (&)[N], const U (&)[N], const T (&)[M] = {0})
    -> MDRangePolicy<Rank<N>>;
template <granum::detail::OtherThanDefault Exec, class L, class U, std::size_t N, class T = int, std::size_t M = 1>
MDRangePolicy(const Exec&, const L (&)[N], const U (&)[N], const T (&)[M] = {0}) -> MDRangePolicy<Exec, Rank<N>>;

template <class T, std::size_t N, class... Tile>
MDRangePolicy(const Array<T, N>&, const Array<T, N>&, Tile...) -> MDRangePolicy<Rank<N>>;
template <class T, std::size_t N, class... Tile>
MDRangePolicy(const DefaultExecutionSpace&, const Array<T, N>&, const Array<T, N>&, Tile...) -> MDRangePolicy<Rank<N>>;
template <granum::detail::OtherThanDefault Exec, class T, std::size_t N, class... Tile>
MDRangePolicy(const Exec&, const Array<T, N>&, const Array<T, N>&, Tile...) -> MDRangePolicy<Exec, Rank<N>>;

}  // namespace Kokkos

// The policies of loops inside a team.
#pragma once

#include <granum/engine/kernel_traits.hpp>
#include <granum/policy/traits.hpp>

namespace granum::detail {

namespace adl_barrier {

// The base of what TeamThreadRange, ThreadVectorRange and TeamVectorRange return. `L` tells who shares the indices.
template <Level L, class Index, class Member>
struct NestedRange {
  using index_type = Index;
  static constexpr Level level = L;

  KOKKOS_FORCEINLINE_FUNCTION NestedRange(const Member& team, Index first, Index last)
      : member(team), impl_begin(first), impl_end(last), start(first), end(last) {
    if constexpr (!Member::execution_space::impl_on_gpu) team.template impl_take_share<L>(start, end);
  }

  template <class Body, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Body& body, Rest&... rest) const {
    member.template impl_for<L>(impl_begin, impl_end, body, rest...);
  }

  const Member& member;
  Index impl_begin, impl_end;
  // VPIC walks a range itself with these. As in Kokkos, they are this member's share on the host, and all on a GPU.
  Index start, end;
  static constexpr Index increment = 1;
};

// The base of TeamThreadMDRange, ThreadVectorMDRange and TeamVectorMDRange. Axis 0 varies fastest.
template <Level L, class Rank, class Member>
class NestedBox {
  static constexpr int rank_ = Rank::rank;
  static constexpr bool first_fastest_ =
      detail::resolve_direction<typename Member::execution_space>(Rank::outer_direction) == Kokkos::Iterate::Left;
  using Traits_ =
      BoxKernelTraits<typename Member::Call, void, int, int, first_fastest_, std::make_integer_sequence<int, rank_>>;

 public:
  static constexpr Level level = L;

  template <class... Extents>
  KOKKOS_FUNCTION NestedBox(const Member& team, Extents... extents) : member(team) {
    static_assert(sizeof...(Extents) == rank_, "nested MDRange: give one extent for each dimension of the Rank");
    const int given[] = {static_cast<int>(extents)...};
    for (int axis = 0; axis < rank_; ++axis) {
      const int extent = given[first_fastest_ ? axis : rank_ - 1 - axis];
      extent_[axis] = extent > 0 ? extent : 0;
    }
  }

  // GPU threads take adjacent cells. A host worker takes whole rows, so that the innermost loop is a plain one.
  template <class Body, class... Rest>
  KOKKOS_FUNCTION void for_each(const Body& body, Rest&... rest) const {
    constexpr int first_shared = Member::execution_space::impl_on_gpu ? 0 : 1;
    std::uint64_t count = 1;
    for (int axis = first_shared; axis < rank_; ++axis) count *= extent_[axis];
    const auto visit = [&](std::uint64_t number, Rest&... passed) {
      int cell[rank_];
      // Division is much quicker in 32 bits.
      if (count <= ~std::uint32_t{0})
        impl_locate(static_cast<std::uint32_t>(number), first_shared, cell);
      else
        impl_locate(number, first_shared, cell);
      if constexpr (first_shared == 0)
        Traits_::call(body, cell, passed...);
      else
        for (cell[0] = 0; cell[0] < extent_[0]; ++cell[0]) Traits_::call(body, cell, passed...);
    };
    member.template impl_for<L>(std::uint64_t{0}, count, visit, rest...);
  }

  const Member& member;

 private:
  // Turns the number of a cell into its index on each axis from `first_axis` on.
  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION void impl_locate(Number number, int first_axis, int* cell) const {
    for (int axis = first_axis; axis < rank_; ++axis) {
      cell[axis] = static_cast<int>(axis == rank_ - 1 ? number : number % extent_[axis]);
      number /= extent_[axis];
    }
  }

  int extent_[rank_];
};

// What PerTeam and PerThread return for `single`, which then runs once in a team (team_vector) or a member (vector).
template <Level L, class Member>
struct Once {
  const Member& member;
};

}  // namespace adl_barrier

template <class T>
concept NestedPolicy = std::is_same_v<decltype(T::level), const Level>;

// The index type for bounds of these types. Enumerations and classes count in the integer that they convert to.
template <class Begin, class End, class Common = std::common_type_t<Begin, End>>
using NestedIndex = std::conditional_t<std::is_integral_v<Common>, Common, decltype(+std::declval<Common>())>;

}  // namespace granum::detail

// Each level's range is a template of just an index and a member, because programs deduce those two from it. Bounds go
// by value, because device code cannot refer to a static constexpr member.
#define GRANUM_NESTED_POLICIES(Range, MDRange, level)                                                            \
  namespace granum::detail::adl_barrier {                                                                        \
  template <class Index, class Member>                                                                           \
  struct Range##Of : NestedRange<Level::level, Index, Member> {                                                  \
    using Range##Of::NestedRange::NestedRange;                                                                   \
  };                                                                                                             \
  }                                                                                                              \
  namespace Kokkos {                                                                                             \
  template <class Begin, class End, TeamHandle Member>                                                           \
  KOKKOS_FORCEINLINE_FUNCTION auto Range(const Member& member, Begin begin, End end) {                           \
    using Index = granum::detail::NestedIndex<Begin, End>;                                                       \
    return granum::detail::Range##Of<Index, Member>(member, static_cast<Index>(begin), static_cast<Index>(end)); \
  }                                                                                                              \
  template <class Count, TeamHandle Member>                                                                      \
  KOKKOS_FORCEINLINE_FUNCTION auto Range(const Member& member, Count count) {                                    \
    return granum::detail::Range##Of<decltype(+count), Member>(member, 0, +count);                               \
  }                                                                                                              \
  template <class R, class Member>                                                                               \
  struct MDRange : granum::detail::NestedBox<granum::detail::Level::level, R, std::remove_const_t<Member>> {     \
    using MDRange::NestedBox::NestedBox;                                                                         \
  };                                                                                                             \
  template <class Member, class... Extents>                                                                      \
  KOKKOS_DEDUCTION_GUIDE MDRange(const Member&, Extents...) -> MDRange<Rank<sizeof...(Extents)>, Member>;        \
  }

// Indices that the threads of a team share. All the lanes of a thread get the same ones.
GRANUM_NESTED_POLICIES(TeamThreadRange, TeamThreadMDRange, thread)
// Indices that the vector lanes of one thread share.
GRANUM_NESTED_POLICIES(ThreadVectorRange, ThreadVectorMDRange, vector)
// Indices that all the threads and lanes of a team share.
GRANUM_NESTED_POLICIES(TeamVectorRange, TeamVectorMDRange, team_vector)
#undef GRANUM_NESTED_POLICIES

namespace Kokkos {

// Has `single` run once for the team.
template <TeamHandle Member>
KOKKOS_FUNCTION auto PerTeam(const Member& member) {
  return granum::detail::Once<granum::detail::Level::team_vector, Member>{member};
}
// Has `single` run once for each thread, and not for each of its lanes.
template <TeamHandle Member>
KOKKOS_FUNCTION auto PerThread(const Member& member) {
  return granum::detail::Once<granum::detail::Level::vector, Member>{member};
}

}  // namespace Kokkos

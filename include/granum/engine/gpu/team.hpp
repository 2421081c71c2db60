// The team handle of the GPU engine. A team is a block. A member is one row of that block, and the threads of the row
// are the member's vector lanes.
#pragma once

#include <granum/engine/gpu/collectives.hpp>
#include <granum/runtime/gpu.hpp>

namespace granum::detail::gpu {

namespace adl_barrier {

template <class Exec>
class Member : public TeamBase<Member<Exec>, Exec> {
  using Base = TeamBase<Member, Exec>;

 public:
  // The nested loops are compiled for both sides, so they cannot use the Caller that is device code only.
  struct Call {
    template <class Body, class... Args>
    KOKKOS_FORCEINLINE_FUNCTION static void call(const Body& body, Args&&... args) {
      body(static_cast<Args&&>(args)...);
    }
  };
  using Base::team_broadcast;

  Member() = default;
  KOKKOS_FUNCTION Member(const TeamPlan& plan, int league_rank)
      : Base(league_rank, plan.league_size,
             {Gpu::shared_memory(), plan.shared_bytes, plan.global_scratch + Gpu::block_index() * plan.global_pitch,
              plan.global_bytes, scratch_slack}) {}

  KOKKOS_FUNCTION int team_rank() const noexcept { return static_cast<int>(Gpu::team_rank()); }
  KOKKOS_FUNCTION int team_size() const noexcept { return static_cast<int>(Gpu::team_size()); }
  KOKKOS_FUNCTION void team_barrier() const { Gpu::sync_block(); }

  template <class T>
  KOKKOS_FUNCTION void team_broadcast(T& value, int source) const {
    gpu::block_broadcast(value, team_rank() == source && Gpu::thread_x() == 0);
  }

  // Reduces over the calling member's lanes. It is static because E3SM's HOMME calls it without a team.
  template <Kokkos::Reducer R>
  KOKKOS_FUNCTION static void vector_reduce(const R& reducer) {
    Member().template impl_reduce<Level::vector>(reducer, reducer.reference());
  }

  template <Level L>
  KOKKOS_FUNCTION bool impl_leads() const {
    Gpu::expect_converged(this_member().mask());
    return rank_in<L>() == 0;
  }
  KOKKOS_FUNCTION void impl_sync_lanes() const { Gpu::sync_lanes(this_member().mask()); }
  template <class T>
  KOKKOS_FUNCTION void impl_broadcast_to_lanes(T& value) const {
    value = this_member().from_rank(value, 0);
  }

  template <Level L, class Index, class Body, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION void impl_for(Index begin, Index end, const Body& body, Rest&&... rest) const {
    if constexpr (L != Level::thread) Gpu::expect_converged(this_member().mask());
    // Counting rounds cannot overflow near the end of Index, and tells the compiler how far it may unroll.
    const Size<Index> count = extent(begin, end);
    const Size<Index> width = size_of<L>();
    const Size<Index> rank = rank_in<L>();
    const Size<Index> rounds = rank < count ? divide<L>(count - rank - 1) + 1 : 0;
    const Size<Index> first = static_cast<Size<Index>>(begin) + rank;
    if constexpr (sizeof...(Rest) == 0) {
      // Loads cannot move above the previous round's stores, so unrolling would only cost registers.
      GRANUM_NO_UNROLL
      for (Size<Index> round = 0; round < rounds; ++round) body(static_cast<Index>(first + round * width));
    } else {
      for (Size<Index> round = 0; round < rounds; ++round) body(static_cast<Index>(first + round * width), rest...);
    }
  }

  template <Level L, class Operation, class T>
  KOKKOS_FUNCTION void impl_reduce(const Operation& operation, T& value) const {
    T total = value;
    if constexpr (L == Level::vector) {
      this_member().reduce(operation, total, 1);
      impl_broadcast_to_lanes(total);
    } else {
      gpu::block_reduce(operation, total, step<L>());
    }
    value = total;
  }

  // Returns the join of the lower ranks' values, and leaves the join of all in `value`.
  template <Level L, class Operation, class T>
  KOKKOS_FUNCTION T impl_prefix(const Operation& operation, T& value) const {
    if constexpr (L == Level::vector) {
      const T before = this_member().prefix(operation, value, 1);
      value = this_member().from_rank(value, Gpu::threads_x() - 1);
      return before;
    } else {
      // A member's value is that of its first lane.
      if (step<L>() > 1) impl_broadcast_to_lanes(value);
      return gpu::block_prefix(operation, value, step<L>());
    }
  }

  template <Level L, class Index, class Body, class Operation>
  KOKKOS_FUNCTION auto impl_scan(Index begin, Index end, const Body& body, const Operation& operation) const {
    if constexpr (L != Level::thread) Gpu::expect_converged(this_member().mask());
    auto carry = detail::identity_of(operation);
    const Size<Index> count = extent(begin, end);
    const Size<Index> rounds = count > 0 ? divide<L>(count - 1) + 1 : 0;
    for (Size<Index> round = 0; round < rounds; ++round) {
      const Size<Index> first = round * size_of<L>();
      const bool inside = rank_in<L>() < count - first;
      const auto i = static_cast<Index>(static_cast<Size<Index>>(begin) + first + rank_in<L>());
      auto value = detail::identity_of(operation);
      if (inside) body(i, value, false);
      auto before = impl_prefix<L>(operation, value);
      auto running = carry;
      operation.join(running, before);
      if (inside) body(i, running, true);
      operation.join(carry, value);
    }
    return carry;
  }

 private:
  template <class Index>
  using Size = std::make_unsigned_t<std::common_type_t<Index, int>>;

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Size<Index> extent(Index begin, Index end) {
    return begin < end ? static_cast<Size<Index>>(end) - static_cast<Size<Index>>(begin) : 0;
  }

  template <Level L>
  KOKKOS_FORCEINLINE_FUNCTION static unsigned rank_in() {
    return L == Level::thread ? Gpu::thread_y() : L == Level::vector ? Gpu::thread_x() : thread_in_block();
  }
  template <Level L>
  KOKKOS_FORCEINLINE_FUNCTION static unsigned size_of() {
    return L == Level::thread ? Gpu::threads_y() : L == Level::vector ? Gpu::threads_x() : block_size();
  }
  // The distance between the threads that contribute to a collective.
  template <Level L>
  KOKKOS_FORCEINLINE_FUNCTION static unsigned step() {
    return L == Level::thread ? Gpu::threads_x() : 1;
  }

  // Divides by size_of<L>(), with a shift where it can. All vector lengths and most team sizes are powers of two.
  template <Level L, class N>
  KOKKOS_FORCEINLINE_FUNCTION static N divide(N n) {
    const unsigned width = size_of<L>();
    return L == Level::vector || (width & (width - 1)) == 0 ? n >> Gpu::highest_bit(width) : n / width;
  }
};

}  // namespace adl_barrier

using adl_barrier::Member;

}  // namespace granum::detail::gpu

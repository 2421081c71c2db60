// The team handle of the host engine. A member is one worker, and its vector lanes are a plain loop.
#pragma once

#include <granum/engine/team_base.hpp>
#include <granum/runtime/host.hpp>

namespace granum::detail::host {

namespace adl_barrier {

// The functions are marked for both sides because a KOKKOS_LAMBDA that takes this type is compiled for the GPU as well.
template <class Exec>
class Member : public TeamBase<Member<Exec>, Exec> {
  using Base = TeamBase<Member, Exec>;

 public:
  using Call = Caller<void, false>;
  using Base::team_broadcast;

  Member() = default;
  Member(const TeamContext& context, int league_rank)
      : Base(league_rank, context.league_size,
             {context.scratch[0], context.scratch_bytes[0], context.scratch[1], context.scratch_bytes[1],
              scratch_slack}),
        team_(context.team),
        rank_(context.rank),
        size_(context.size) {}

  // This thread's number in its team, from 0 to team_size() - 1.
  KOKKOS_FUNCTION int team_rank() const noexcept { return rank_; }
  KOKKOS_FUNCTION int team_size() const noexcept { return size_; }

  // Waits until all the threads of the team get here. Each then sees what the others have written.
  KOKKOS_FUNCTION void team_barrier() const { KOKKOS_IF_ON_HOST((if (size_ > 1) host::team_barrier(team_);)) }

  // Gives every thread the value of the one whose rank is `source`.
  template <class T>
  KOKKOS_FUNCTION void team_broadcast(T& value, int source) const {
    if (size_ == 1) return;
    T mine = value;
    value = *static_cast<T*>(all_gather(&mine)[source]);
    team_barrier();
  }

  template <Level L>
  KOKKOS_FUNCTION bool impl_leads() const {
    return L == Level::vector || rank_ == 0;
  }
  KOKKOS_FUNCTION void impl_sync_lanes() const {}
  template <class T>
  KOKKOS_FUNCTION void impl_broadcast_to_lanes(T&) const {}

  // Narrows a range to the consecutive indices that this member takes.
  template <Level L, class Index>
  KOKKOS_FORCEINLINE_FUNCTION void impl_take_share(Index& begin, Index& end) const {
    if (!alone<L>() && begin < end) {
      using Size = std::make_unsigned_t<std::common_type_t<Index, int>>;
      const Size count = static_cast<Size>(end) - static_cast<Size>(begin);
      const Size share = count / size_;
      const Size extra = count % size_;
      const auto rank = static_cast<Size>(rank_);
      begin = static_cast<Index>(static_cast<Size>(begin) + rank * share + (rank < extra ? rank : extra));
      end = static_cast<Index>(static_cast<Size>(begin) + share + (rank < extra ? 1 : 0));
    }
  }

  template <Level L, class Index, class Body, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION void impl_for(Index begin, Index end, const Body& body, Rest&&... rest) const {
    impl_take_share<L>(begin, end);
    for (Index i = begin; i < end; ++i) Call::call(body, i, rest...);
  }

  template <Level L, class Operation, class T>
  KOKKOS_FUNCTION void impl_reduce(const Operation& operation, T& value) const {
    if (alone<L>()) return;
    T mine = value;
    void* const* values = all_gather(&mine);
    T total = *static_cast<T*>(values[0]);
    for (int rank = 1; rank < size_; ++rank) operation.join(total, *static_cast<T*>(values[rank]));
    // It is written between the barriers, which is safe even where the whole team passes the same variable.
    value = total;
    team_barrier();
  }

  // Returns the join of the lower ranks' values, and leaves the join of all in `value`.
  template <Level L, class Operation, class T>
  KOKKOS_FUNCTION T impl_prefix(const Operation& operation, T& value) const {
    T before = detail::identity_of(operation);
    if (alone<L>()) return before;
    T mine = value;
    void* const* values = all_gather(&mine);
    value = before;
    for (int rank = 0; rank < size_; ++rank) {
      if (rank == rank_) before = value;
      operation.join(value, *static_cast<T*>(values[rank]));
    }
    team_barrier();
    return before;
  }

  template <Level L, class Index, class Body, class Operation>
  KOKKOS_FUNCTION auto impl_scan(Index begin, Index end, const Body& body, const Operation& operation) const {
    auto total = detail::identity_of(operation);
    if (!alone<L>()) impl_for<L>(begin, end, body, total, false);
    auto running = impl_prefix<L>(operation, total);
    impl_for<L>(begin, end, body, running, true);
    return alone<L>() ? running : total;
  }

 private:
  template <Level L>
  KOKKOS_FUNCTION bool alone() const {
    return L == Level::vector || size_ == 1;
  }

  KOKKOS_FUNCTION void* const* all_gather([[maybe_unused]] void* value) const {
    KOKKOS_IF_ON_HOST((return host::all_gather(team_, rank_, value);))
    KOKKOS_IF_ON_DEVICE((return nullptr;))
  }

  Team* team_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace adl_barrier

using adl_barrier::Member;

}  // namespace granum::detail::host

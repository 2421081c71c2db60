// The part of a team handle that is the same in both engines.
#pragma once

#include <granum/atomic/atomics.hpp>
#include <granum/engine/kernel_traits.hpp>
#include <granum/space/scratch.hpp>

namespace granum::detail {

// The team's collectives take an operation, which has value_type, init(value&) and join(into&, from&).
template <class T>
struct Addition {
  using value_type = T;
  KOKKOS_FUNCTION void init(T& value) const { value = T(); }
  KOKKOS_FUNCTION void join(T& into, const T& from) const { into += from; }
};

template <class Operation>
KOKKOS_FORCEINLINE_FUNCTION typename Operation::value_type identity_of(const Operation& operation) {
  auto value = typename Operation::value_type();
  operation.init(value);
  return value;
}

namespace adl_barrier {

// `Member` supplies team_rank, team_size, team_broadcast and, for each Level, impl_reduce and impl_prefix.
template <class Member, class Exec>
class TeamBase {
 public:
  using execution_space = Exec;
  using scratch_memory_space = Kokkos::ScratchMemorySpace<Exec>;
  using team_handle = Member;

  // This team's number, from 0 to league_size() - 1.
  KOKKOS_FUNCTION int league_rank() const noexcept { return league_rank_; }
  KOKKOS_FUNCTION int league_size() const noexcept { return league_size_; }

  KOKKOS_FUNCTION const scratch_memory_space& team_shmem() const { return team_scratch(0); }
  // The scratch memory that the team shares. Each View that is made from it takes the next piece.
  KOKKOS_FUNCTION const scratch_memory_space& team_scratch(int level) const {
    return scratch_.set_team_thread_mode(level, 1, 0);
  }
  // This thread's own scratch memory.
  KOKKOS_FUNCTION const scratch_memory_space& thread_scratch(int level) const {
    return scratch_.set_team_thread_mode(level, self().team_size(), self().team_rank());
  }

  template <class Closure, class T>
  KOKKOS_FUNCTION void team_broadcast(const Closure& prepare, T& value, int source) const {
    Member::Call::call(prepare, value);
    self().team_broadcast(value, source);
  }

  // Joins the values of all the team's threads, and gives each the result.
  template <Kokkos::Reducer R>
  KOKKOS_FUNCTION void team_reduce(const R& reducer) const {
    self().template impl_reduce<Level::thread>(reducer, reducer.reference());
  }
  template <Kokkos::Reducer R>
  KOKKOS_FUNCTION void team_reduce(const R& reducer, typename R::value_type& value) const {
    self().template impl_reduce<Level::thread>(reducer, value);
    reducer.reference() = value;
  }

  // Returns the sum of the values of lower ranks. A `global` is advanced atomically by the team's total, and what it
  // held before is added to every result, so that teams can claim ranges of one array.
  template <class T>
  KOKKOS_FUNCTION T team_scan(const T& value, T* global = nullptr) const {
    T total = value;
    T before = self().template impl_prefix<Level::thread>(Addition<T>(), total);
    if (global != nullptr) {
      T base = T();
      if (self().template impl_leads<Level::team_vector>()) base = Kokkos::atomic_fetch_add(global, total);
      self().team_broadcast(base, 0);
      before += base;
    }
    return before;
  }

 protected:
  TeamBase() = default;
  KOKKOS_FUNCTION TeamBase(int rank, int size, const scratch_memory_space& scratch)
      : scratch_(scratch), league_rank_(rank), league_size_(size) {}

 private:
  KOKKOS_FUNCTION const Member& self() const { return static_cast<const Member&>(*this); }

  scratch_memory_space scratch_;
  int league_rank_ = 0;
  int league_size_ = 0;
};

}  // namespace adl_barrier

}  // namespace granum::detail

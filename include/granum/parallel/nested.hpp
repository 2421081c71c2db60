// parallel_for, parallel_reduce, parallel_scan and single inside a team.
#pragma once

#include <granum/parallel/results.hpp>
#include <granum/parallel/value_type.hpp>
#include <granum/policy/team_range.hpp>

namespace granum::detail {

// A functor's or reducer's hooks as an operation for a team's collectives.
template <class Owner, class T>
struct NestedOperation {
  using value_type = T;
  using Operation = FunctorOperation<Owner, void, T, false>;

  KOKKOS_FUNCTION void init(T& value) const { Operation().init(owner, value); }
  KOKKOS_FUNCTION void join(T& into, T& from) const {
    if constexpr (Kokkos::Reducer<Owner>)
      owner.join(into, from);
    else
      Operation().join(owner, into, from);
  }
  KOKKOS_FUNCTION void final(T& value) const { Operation().final(owner, value); }

  const Owner& owner;
};

// The operation of a reducer, or else that of the functor. Pass Absent for a functor whose hooks take no part.
template <class Value, class Functor, class Argument>
KOKKOS_FORCEINLINE_FUNCTION auto nested_operation([[maybe_unused]] const Functor& functor,
                                                  [[maybe_unused]] const Argument& argument) {
  if constexpr (Kokkos::Reducer<Argument>)
    return NestedOperation<Argument, Value>{argument};
  else if constexpr (FunctorOperation<Functor, void, Value, false>::is_sum)
    return Addition<Value>();
  else
    return NestedOperation<Functor, Value>{functor};
}

template <class Argument>
KOKKOS_FORCEINLINE_FUNCTION auto& nested_destination(Argument& argument) {
  if constexpr (Kokkos::Reducer<Argument>)
    return argument.reference();
  else if constexpr (ViewLike<Argument>)
    return *argument.data();
  else
    return argument;
}

template <class Argument>
using NestedValue = std::remove_cvref_t<decltype(detail::nested_destination(std::declval<Argument&>()))>;

template <Level L, class Member, class Operation, class Value, class Stored>
KOKKOS_FORCEINLINE_FUNCTION void finish_nested(const Member& member, const Operation& operation, Value& value,
                                               Stored& destination) {
  member.template impl_reduce<L>(operation, value);
  if constexpr (requires { operation.final(value); }) operation.final(value);
  destination = value;
}

template <class Policy, class Functor, class Owner, int... P, class... Arguments>
KOKKOS_FORCEINLINE_FUNCTION void reduce_nested(const Policy& policy, const Functor& functor, const Owner& hooks,
                                               std::integer_sequence<int, P...>, Arguments&... arguments) {
  Tuple<std::integer_sequence<int, P...>, NestedValue<Arguments>...> values{
      {detail::identity_of(detail::nested_operation<NestedValue<Arguments>>(hooks, arguments))}...};
  policy.for_each(functor, detail::element<P>(values)...);
  (detail::finish_nested<Policy::level>(policy.member,
                                        detail::nested_operation<NestedValue<Arguments>>(hooks, arguments),
                                        detail::element<P>(values), detail::nested_destination(arguments)),
   ...);
}

template <Level L, class Index, class Member, class Functor, class Owner, class Total>
KOKKOS_FUNCTION void scan_nested(const NestedRange<L, Index, Member>& range, const Functor& functor, const Owner& hooks,
                                 Total& total) {
  using Value = ValueTypeOf<Functor, void, true, NestedValue<Total>>;
  static_assert(FitsTotal<Value, NestedValue<Total>>,
                "parallel_scan: the total's type cannot hold the scanned values; give it their type");
  detail::nested_destination(total) = range.member.template impl_scan<L>(range.impl_begin, range.impl_end, functor,
                                                                         detail::nested_operation<Value>(hooks, total));
  // Programs read what the final pass wrote without a barrier of their own.
  if constexpr (L == Level::vector)
    range.member.impl_sync_lanes();
  else
    range.member.team_barrier();
}

template <class Policy, class Functor>
KOKKOS_FORCEINLINE_FUNCTION void for_each_nested(const Policy& policy, const Functor& functor) {
  GRANUM_IF_CHECKED(if constexpr (std::remove_cvref_t<decltype(policy.member)>::execution_space::impl_on_gpu &&
                                  std::is_class_v<Functor>) {
    const checked::NestedLoop scope(__builtin_addressof(functor), sizeof functor, Policy::level != Level::vector,
                                    Policy::level != Level::thread);
    return policy.for_each(functor);
  })
  policy.for_each(functor);
}

template <class Member, class Functor, class... Value>
KOKKOS_FORCEINLINE_FUNCTION void call_once(const Functor& functor, Value&... value) {
  GRANUM_IF_CHECKED(
      [[maybe_unused]] const std::conditional_t<Member::execution_space::impl_on_gpu, checked::SingleScope, Absent>
          scope{};)
  Member::Call::call(functor, value...);
}

}  // namespace granum::detail

namespace Kokkos {

// Shares a nested range among the threads or vector lanes of a team. No team barrier follows it.
template <granum::detail::NestedPolicy Policy, class Functor>
KOKKOS_FORCEINLINE_FUNCTION void parallel_for(const Policy& policy, const Functor& functor) {
  granum::detail::for_each_nested(policy, functor);
  // After the loop a member's vector lanes act as one thread again, so each must see what the others wrote.
  if constexpr (Policy::level == granum::detail::Level::vector) policy.member.impl_sync_lanes();
}

// Reduces over a nested range. Every thread or lane that takes part gets the result.
template <granum::detail::NestedPolicy Policy, class Functor, class... Results>
KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(const Policy& policy, const Functor& functor, Results&&... results) {
  static_assert(sizeof...(Results) > 0 && (granum::detail::ReadableResult<Results> && ...),
                "parallel_reduce: a nested reduction needs a variable, a View or a reducer for each result");
  constexpr auto positions = std::make_integer_sequence<int, sizeof...(Results)>();
  if constexpr (sizeof...(Results) == 1)
    granum::detail::reduce_nested(policy, functor, functor, positions, results...);
  else
    granum::detail::reduce_nested(policy, functor, granum::detail::Absent(), positions, results...);
}

// It is a sum unless the total is a reducer: Kokkos takes no hooks from the functor of a nested scan.
template <granum::detail::Level L, class Index, class Member, class Functor, class Total>
KOKKOS_FUNCTION void parallel_scan(const granum::detail::NestedRange<L, Index, Member>& range, const Functor& functor,
                                   Total&& total) {
  granum::detail::scan_nested(range, functor, granum::detail::Absent(), total);
}

template <granum::detail::Level L, class Index, class Member, class Functor>
KOKKOS_FUNCTION void parallel_scan(const granum::detail::NestedRange<L, Index, Member>& range, const Functor& functor) {
  using Value = granum::detail::ValueTypeOf<Functor, void, true>;
  static_assert(!std::is_void_v<Value>,
                "parallel_scan: spell out the type of the functor's running value, or pass a total");
  if constexpr (!std::is_void_v<Value>) {
    auto total = Value();
    Kokkos::parallel_scan(range, functor, total);
  }
}

// Runs the functor once for each team, with PerTeam, or once for each of its threads, with PerThread.
template <granum::detail::Level L, class Member, class Functor>
KOKKOS_FORCEINLINE_FUNCTION void single(const granum::detail::Once<L, Member>& once, const Functor& functor) {
  if (once.member.template impl_leads<L>()) granum::detail::call_once<Member>(functor);
  once.member.impl_sync_lanes();
}

// Hands what the functor leaves in `value` to the whole team or member.
template <granum::detail::Level L, class Member, class Functor, class T>
KOKKOS_FORCEINLINE_FUNCTION void single(const granum::detail::Once<L, Member>& once, const Functor& functor, T& value) {
  if (once.member.template impl_leads<L>()) granum::detail::call_once<Member>(functor, value);
  if constexpr (L == granum::detail::Level::vector) {
    once.member.impl_sync_lanes();
    once.member.impl_broadcast_to_lanes(value);
  } else {
    once.member.team_broadcast(value, 0);
  }
}

}  // namespace Kokkos

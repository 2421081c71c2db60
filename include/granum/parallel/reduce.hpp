// parallel_reduce.
#pragma once

#include <granum/parallel/kernel.hpp>
#include <granum/parallel/results.hpp>
#include <granum/parallel/value_type.hpp>

namespace granum::detail {

template <class Exec, class Tag, int Rank, class Functor, class... Results>
auto reduction_of(const Functor& functor, Results&... results) {
  if constexpr (sizeof...(Results) == 0) {
    using Value = ValueTypeOf<Functor, Tag, false, Absent, Rank>;
    return detail::functor_reduction<Tag, Value>(functor, Destination<Value>());
  } else if constexpr (sizeof...(Results) == 1) {
    return detail::reduction_into<Exec, Tag>(functor, results...);
  } else {
    return detail::combine_reductions(detail::reduction_into<Exec, Tag>(Absent(), results)...);
  }
}

template <class Policy, class Functor, class Reduction>
using IfCallable =
    std::conditional_t<KernelOf<Policy, Functor, typename Reduction::Arguments>::callable, Reduction, void>;

// A program asks for team sizes without saying what its results will be, so this guesses the reduction: that of the
// reducer if one is given, or else that of the functor's arithmetic value type. It is void where the functor does not
// tell, or where the guess might not compile.
template <class Policy, class Functor, class First, class... Rest>
struct LikelyReduction {
  static auto find() {
    using Tag = typename Policy::work_tag;
    using Value = ValueTypeOf<Functor, Tag, false>;
    if constexpr (Kokkos::Reducer<First>)
      return std::type_identity<
          IfCallable<Policy, Functor, SingleReduction<ReducerOperation<First>, typename First::value_type>>>();
    else if constexpr (std::is_arithmetic_v<Value> && !GRANUM_IS_DEVICE_LAMBDA(Functor))
      return std::type_identity<
          IfCallable<Policy, Functor,
                     decltype(detail::functor_reduction<Tag, Value>(std::declval<Functor>(), Destination<Value>()))>>();
    else
      return std::type_identity<void>();
  }
  using type = typename decltype(find())::type;
};

// An accumulator that the functor takes by value or as const would silently stay at the identity. Only a plain
// operator() is asked, because asking a template would compile its body with a const accumulator.
template <class Policy, class Functor, class Arguments>
inline constexpr bool ignores_accumulator = false;
template <class Policy, class Functor, class Value>
  requires(!GRANUM_IS_DEVICE_LAMBDA(Functor) && requires { &Functor::operator(); })
inline constexpr bool ignores_accumulator<Policy, Functor, TypeList<Value&>> =
    KernelOf<Policy, Functor, TypeList<const Value&>>::callable;

// Finds a missing += before the engine is instantiated, so that the compiler's message is short.
template <class Reduction>
inline constexpr bool can_join = true;
template <class T, class Stored>
inline constexpr bool can_join<const SingleReduction<PlainSum<T>, T, false, Stored>> = MustAdd<T>::value;

template <class Policy, class Functor, class... Results>
void dispatch_reduce(std::string_view label, const Policy& policy, const Functor& functor, Results&&... results) {
  using Exec = typename Policy::execution_space;
  static_assert((ReadableResult<Results> && ...),
                "parallel_reduce: a result is const or a temporary; pass a variable, a View or a reducer");
  const auto reduction = detail::reduction_of<Exec, typename Policy::work_tag, Policy::impl_rank>(functor, results...);
  using Arguments = typename decltype(reduction)::Arguments;
  using Kernel = KernelOf<Policy, Functor, Arguments>;
  constexpr bool valid = Kernel::callable && !ignores_accumulator<Policy, Functor, Arguments>;
  static_assert(valid,
                "parallel_reduce: the functor needs a const operator() that takes the work tag, if any, the indices or "
                "team member, then a reference to each result's exact type");
  if constexpr (valid && can_join<decltype(reduction)>) {
    const Dispatch dispatch{policy.space().impl_handle(), label};
    const ScopedActivity activity(Activity::parallel_reduce, dispatch, detail::signature_naming<Functor>,
                                  detail::signature_naming<typename Policy::work_tag>);
    EngineOf<Exec>::template run_reduce<typename Kernel::Traits>(dispatch, Kernel::shape(policy, functor, label),
                                                                 functor, reduction);
  }
}

}  // namespace granum::detail

namespace Kokkos {

// Like parallel_for, but the functor also takes a reference to a partial result, or one for each result, and updates
// it. The partial results are added up, unless a reducer gives another operation.
// Each result is a scalar, a View or a reducer. The call waits, unless its one result is a View that the GPU reaches.
template <granum::detail::OuterPolicy Given, class Functor, class... Results>
void parallel_reduce(std::string_view label, Given given, const Functor& functor, Results&&... results) {
  granum::detail::dispatch_reduce(label, granum::detail::policy_of<Functor>(given), functor,
                                  static_cast<Results&&>(results)...);
}

template <granum::detail::OuterPolicy Given, class Functor, class... Results>
void parallel_reduce(Given given, const Functor& functor, Results&&... results) {
  granum::detail::dispatch_reduce({}, granum::detail::policy_of<Functor>(given), functor,
                                  static_cast<Results&&>(results)...);
}

template <class Functor, class... Results>
void parallel_reduce(std::string_view label, std::size_t count, const Functor& functor, Results&&... results) {
  granum::detail::dispatch_reduce(label, granum::detail::policy_of<Functor>(count), functor,
                                  static_cast<Results&&>(results)...);
}

template <class Functor, class... Results>
void parallel_reduce(std::size_t count, const Functor& functor, Results&&... results) {
  granum::detail::dispatch_reduce({}, granum::detail::policy_of<Functor>(count), functor,
                                  static_cast<Results&&>(results)...);
}

}  // namespace Kokkos

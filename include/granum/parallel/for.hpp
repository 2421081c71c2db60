// parallel_for.
#pragma once

#include <granum/parallel/kernel.hpp>

namespace granum::detail {

template <class Policy, class Functor>
void dispatch_for(std::string_view label, const Policy& policy, const Functor& functor) {
  using Kernel = KernelOf<Policy, Functor, TypeList<>>;
  static_assert(Kernel::callable,
                "parallel_for: the functor needs a const operator() that takes the work tag, if any, then one index "
                "for each dimension or the team member");
  if constexpr (Kernel::callable) {
    const Dispatch dispatch{policy.space().impl_handle(), label};
    const ScopedActivity activity(Activity::parallel_for, dispatch, detail::signature_naming<Functor>,
                                  detail::signature_naming<typename Policy::work_tag>);
    EngineOf<typename Policy::execution_space>::template run_for<typename Kernel::Traits>(
        dispatch, Kernel::shape(policy, functor, label), functor);
  }
}

}  // namespace granum::detail

namespace Kokkos {

// Calls the functor once for each index or team member of the policy, in any order and perhaps at once. A count n
// stands for RangePolicy(0, n). On a GPU the call returns before the work is done.
template <granum::detail::OuterPolicy Given, class Functor>
void parallel_for(std::string_view label, Given given, const Functor& functor) {
  granum::detail::dispatch_for(label, granum::detail::policy_of<Functor>(given), functor);
}

template <granum::detail::OuterPolicy Given, class Functor>
void parallel_for(Given given, const Functor& functor) {
  granum::detail::dispatch_for({}, granum::detail::policy_of<Functor>(given), functor);
}

template <class Functor>
void parallel_for(std::string_view label, std::size_t count, const Functor& functor) {
  granum::detail::dispatch_for(label, granum::detail::policy_of<Functor>(count), functor);
}

template <class Functor>
void parallel_for(std::size_t count, const Functor& functor) {
  granum::detail::dispatch_for({}, granum::detail::policy_of<Functor>(count), functor);
}

}  // namespace Kokkos

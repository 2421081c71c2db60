// parallel_scan.
#pragma once

#include <granum/parallel/kernel.hpp>
#include <granum/parallel/results.hpp>
#include <granum/parallel/value_type.hpp>

namespace granum::detail {

template <class Exec, class Tag, class Functor>
auto scan_of(const Functor& functor) {
  using Value = ValueTypeOf<Functor, Tag, true, Absent>;
  return detail::functor_reduction<Tag, Value>(functor, Destination<Value>());
}

template <class Exec, class Tag, class Functor, class Total>
auto scan_of(const Functor& functor, Total& total) {
  if constexpr (Kokkos::Reducer<Total>) {
    return detail::reduction_into<Exec, Tag>(functor, total);
  } else {
    auto destination = detail::destination_of<Exec>(total);
    using Stored = typename decltype(destination)::value_type;
    using Value = ValueTypeOf<Functor, Tag, true, Stored>;
    static_assert(FitsTotal<Value, Stored>,
                  "parallel_scan: the total's type cannot hold the scanned values; give it their type");
    return detail::functor_reduction<Tag, Value>(functor, destination);
  }
}

template <class Policy, class Functor, class... Total>
void dispatch_scan(std::string_view label, const Policy& policy, const Functor& functor, Total&&... total) {
  using Exec = typename Policy::execution_space;
  constexpr bool is_range = requires { policy.begin(); };
  static_assert(is_range, "parallel_scan: the policy must be a RangePolicy or a count");
  static_assert((ReadableResult<Total> && ...),
                "parallel_scan: the total is const or a temporary; pass a variable, a View or a reducer");
  if constexpr (is_range) {
    const auto scan = detail::scan_of<Exec, typename Policy::work_tag>(functor, total...);
    using Kernel = KernelOf<Policy, Functor, TypeList<typename decltype(scan)::value_type&, bool>>;
    static_assert(Kernel::callable,
                  "parallel_scan: the functor needs a const operator() that takes the work tag, if any, the index, a "
                  "reference to the running value and a bool");
    if constexpr (Kernel::callable) {
      const Dispatch dispatch{policy.space().impl_handle(), label};
      const ScopedActivity activity(Activity::parallel_scan, dispatch, detail::signature_naming<Functor>,
                                    detail::signature_naming<typename Policy::work_tag>);
      EngineOf<Exec>::template run_scan<typename Kernel::Traits>(dispatch, Kernel::shape(policy, functor, label),
                                                                 functor, scan);
    }
  }
}

}  // namespace granum::detail

namespace Kokkos {

// Computes prefix sums. functor(i, partial, is_final) adds the term of i to `partial`. When `is_final` is true,
// `partial` arrives as the sum of all earlier terms, and only then may the functor store anything.
// The total, if wanted, is a scalar, a View or a reducer. A reducer also supplies the operation.
template <granum::detail::OuterPolicy Given, class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(std::string_view label, Given given, const Functor& functor, Total&&... total) {
  granum::detail::dispatch_scan(label, granum::detail::policy_of<Functor>(given), functor,
                                static_cast<Total&&>(total)...);
}

template <granum::detail::OuterPolicy Given, class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(Given given, const Functor& functor, Total&&... total) {
  granum::detail::dispatch_scan({}, granum::detail::policy_of<Functor>(given), functor, static_cast<Total&&>(total)...);
}

template <class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(std::string_view label, std::size_t count, const Functor& functor, Total&&... total) {
  granum::detail::dispatch_scan(label, granum::detail::policy_of<Functor>(count), functor,
                                static_cast<Total&&>(total)...);
}

template <class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(std::size_t count, const Functor& functor, Total&&... total) {
  granum::detail::dispatch_scan({}, granum::detail::policy_of<Functor>(count), functor, static_cast<Total&&>(total)...);
}

}  // namespace Kokkos

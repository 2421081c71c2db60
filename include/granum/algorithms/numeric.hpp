// Reductions, scans and differences.
#pragma once

#include <granum/algorithms/ranges.hpp>

namespace granum::detail::algo {

template <class T>
KOKKOS_FUNCTION T fold_onto(const auto& on, Index n, const auto& items, const T& init, const auto& join) {
  return n == 0 ? init : static_cast<T>(join(init, fold<T>(on, n, items, join)));
}

template <class It, class T = typename It::value_type, class Join = Plus>
KOKKOS_FUNCTION T reduce(const auto& on, const Range<It>& in, const T& init = T(), const Join& join = {}) {
  return fold_onto(on, in.size, in.first, init, join);
}

KOKKOS_FUNCTION auto transform_reduce(const auto& on, const auto& in, const auto& init, const auto& join,
                                      const auto& function) {
  return fold_onto(on, in.size, mapped(function, in.first), init, join);
}
KOKKOS_FUNCTION auto transform_reduce(const auto& on, const auto& a, const auto& b, const auto& init, const auto& join,
                                      const auto& function) {
  return fold_onto(on, a.size, mapped(function, a.first, input(on, b, a.size)), init, join);
}

// Converts both operands first, where they are numbers.
template <class T, class Operation>
struct ComputedAs {
  template <class A, class B>
  KOKKOS_FUNCTION auto operator()(const A& a, const B& b) const {
    if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
      return Operation()(static_cast<T>(a), static_cast<T>(b));
    else
      return Operation()(a, b);
  }
};

// The type that holds both, where they are numbers, and otherwise the first.
template <class A, class B>
using Wider = typename std::conditional_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>, std::common_type<A, B>,
                                          std::type_identity<A>>::type;

// Unlike std, Kokkos multiplies in the type of `init`.
template <class T>
KOKKOS_FUNCTION auto transform_reduce(const auto& on, const auto& a, const auto& b, const T& init) {
  return algo::transform_reduce(on, a, b, init, Plus(), ComputedAs<T, Times>());
}

struct AtZero {
  KOKKOS_FUNCTION bool operator[](Index i) const { return i == 0; }
};

// The items, with `init` joined to each one that starts a run. One thread then rounds exactly as a plain loop does.
template <class T, class S, class Join, class Starts = AtZero>
struct Seeded {
  KOKKOS_FUNCTION T operator[](Index i) const {
    return starts[i] ? static_cast<T>(join(init, static_cast<T>(items[i]))) : static_cast<T>(items[i]);
  }
  S items;
  T init;
  Join join;
  Starts starts = {};
};

// No result of an exclusive scan depends on the last item, and programs that turn counts into offsets never write it.
template <class T, class S>
struct AllButLast {
  KOKKOS_FUNCTION T operator[](Index i) const { return i == last ? items.init : items[i]; }
  S items;
  Index last;
};

template <class To>
struct StoreThrough {
  KOKKOS_FUNCTION void operator()(Index i, const auto&, const auto& through) const { to[i] = through; }
  To to;
};

template <class To, class T>
struct StoreBefore {
  KOKKOS_FUNCTION void operator()(Index i, const T& before, const T&) const { to[i] = i == 0 ? init : before; }
  To to;
  T init;
};

// Without an `init` it sums in the type `T` of the items.
template <class T, class S, class Join, class... Init>
KOKKOS_FUNCTION auto scan_through(const auto& on, const auto& in, const S& items, const auto& out, const Join& join,
                                  const Init&... init) {
  const StoreThrough<decltype(output_like(on, in, out))> store{output_like(on, in, out)};
  if constexpr (sizeof...(Init) == 0)
    algo::scan<T>(on, in.size, items, join, store);
  else
    algo::scan<Init...>(on, in.size, Seeded<std::common_type_t<Init...>, S, Join>{items, init..., join}, join, store);
  return store.to + in.size;
}

template <class S, class T, class Join>
KOKKOS_FUNCTION auto scan_before(const auto& on, const auto& in, const S& items, const auto& out, const T& init,
                                 const Join& join) {
  const StoreBefore<decltype(output_like(on, in, out)), T> store{output_like(on, in, out), init};
  algo::scan<T>(on, in.size, AllButLast<T, Seeded<T, S, Join>>{{items, init, join}, in.size - 1}, join, store);
  return store.to + in.size;
}

template <class It, class Join = Plus, class... Init>
KOKKOS_FUNCTION auto inclusive_scan(const auto& on, const Range<It>& in, const auto& out, const Join& join = {},
                                    const Init&... init) {
  return scan_through<typename It::value_type>(on, in, in.first, out, join, init...);
}
// Unlike std, Kokkos sums in the type of the elements, so a narrower transformed item must not set the width.
template <class It>
KOKKOS_FUNCTION auto transform_inclusive_scan(const auto& on, const Range<It>& in, const auto& out, const auto& join,
                                              const auto& function, const auto&... init) {
  const auto items = mapped(function, in.first);
  return scan_through<Wider<ItemOf<decltype(items)>, typename It::value_type>>(on, in, items, out, join, init...);
}

template <class Join = Plus>
KOKKOS_FUNCTION auto exclusive_scan(const auto& on, const auto& in, const auto& out, const auto& init,
                                    const Join& join = {}) {
  return scan_before(on, in, in.first, out, init, join);
}
KOKKOS_FUNCTION auto transform_exclusive_scan(const auto& on, const auto& in, const auto& out, const auto& init,
                                              const auto& join, const auto& function) {
  return scan_before(on, in, mapped(function, in.first), out, init, join);
}

template <class T, class It, class Subtract>
struct Differences {
  KOKKOS_FUNCTION T operator[](Index i) const {
    return i == 0 ? static_cast<T>(items[0]) : static_cast<T>(subtract(items[i], items[i - 1]));
  }
  It items;
  Subtract subtract;
};

template <class It, class Subtract>
KOKKOS_FUNCTION auto adjacent_difference(const auto& on, const Range<It>& in, const auto& out,
                                         const Subtract& subtract) {
  const auto to = output_like(on, in, out);
  const Differences<typename decltype(to)::value_type, It, Subtract> differences{in.first, subtract};
  if (Footprint(in.first, in.size).overlap(Footprint(to, in.size)) == Overlap::exact)
    on.assign_over(in.size, to, differences, true);
  else
    on.assign(in.size, to, differences);
  return to + in.size;
}
// Unlike std, Kokkos lets a wider destination keep a difference from overflowing.
template <class It>
KOKKOS_FUNCTION auto adjacent_difference(const auto& on, const Range<It>& in, const auto& out) {
  using T = Wider<typename It::value_type, typename decltype(start_of(on, out))::value_type>;
  return algo::adjacent_difference(on, in, out, ComputedAs<T, Minus>());
}

}  // namespace granum::detail::algo

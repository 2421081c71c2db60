// Binary searches in sorted elements: for one value in one thread, or for a range of values in parallel.
#pragma once

#include <granum/algorithms/overloads.hpp>

namespace granum::detail::algo {

// Returns the index of a value's upper bound or, without `Upper`, of its lower bound.
template <bool Upper, class It, class Compare>
struct BinarySearch {
  // The number of steps depends only on the size, so a warp does not diverge and a CPU has no branch to mispredict.
  template <class T>
  KOKKOS_FUNCTION Index operator()(const T& value) const {
    if (size <= 0) return 0;
    Index low = 0;
    for (Index n = size; n > 1; n -= n / 2) low += precedes(low + n / 2, value) ? n / 2 : 0;
    return low + (precedes(low, value) ? 1 : 0);
  }

  template <class T>
  KOKKOS_FUNCTION bool precedes(Index i, const T& value) const {
    if constexpr (Upper)
      return !static_cast<bool>(less(value, sorted[i]));
    else
      return static_cast<bool>(less(sorted[i], value));
  }

  It sorted;
  Index size;
  Compare less;
};

template <bool Upper, class It, class Compare>
KOKKOS_FUNCTION auto search_each(const auto& executor, const Range<It>& sorted, const auto& values, const auto& out,
                                 const Compare& less) {
  const auto to =
      algo::output_for<InPlace::no>(executor, sorted, algo::output_like(executor, values, out), values.size);
  using Position = typename decltype(to)::value_type;
  if (static_cast<Index>(static_cast<Position>(sorted.size)) != sorted.size)
    executor.report_misuse(
        "%s: positions in \"%s\" reach %ld, which the elements of \"%s\" cannot hold; use a wider type",
        sorted.first.impl_label(), sorted.size, to.impl_label());
  executor.assign(values.size, to,
                  algo::mapped(BinarySearch<Upper, It, Compare>{sorted.first, sorted.size, less}, values.first));
  return to + values.size;
}

template <class It>
concept RandomAccess = requires(const It& at) { at[at - at]; };

}  // namespace granum::detail::algo

// Defines the search for a range of values, and the two for one value. Of these, the one that takes a View returns an
// index, and the one that takes iterators or pointers returns one of those.
#define GRANUM_BOUND(name, upper)                                                                          \
  namespace granum::detail::algo {                                                                         \
  template <class Compare = LessThan>                                                                      \
  KOKKOS_FUNCTION auto name(const auto& executor, const auto& sorted, const auto& values, const auto& out, \
                            const Compare& less = {}) {                                                    \
    return algo::search_each<upper>(executor, sorted, values, out, less);                                  \
  }                                                                                                        \
  }                                                                                                        \
  namespace granum {                                                                                       \
  template <detail::algo::RandomAccess It, class T, class Compare = detail::algo::LessThan>                \
  KOKKOS_FUNCTION It name(It first, It last, const T& value, const Compare& less = {}) {                   \
    return first + detail::algo::BinarySearch<upper, It, Compare>{first, last - first, less}(value);       \
  }                                                                                                        \
  template <detail::algo::AnyView V, class T, class Compare = detail::algo::LessThan>                      \
  KOKKOS_FUNCTION std::ptrdiff_t name(const V& sorted, const T& value, const Compare& less = {}) {         \
    const auto first = Kokkos::Experimental::cbegin(sorted);                                               \
    return granum::name(first, Kokkos::Experimental::cend(sorted), value, less) - first;                   \
  }                                                                                                        \
  }                                                                                                        \
  GRANUM_ALGORITHM(granum, name, two_ranges)
// The first position in a sorted range whose element is not less than the value.
GRANUM_BOUND(lower_bound, false)
// The first position in a sorted range whose element is greater than the value.
GRANUM_BOUND(upper_bound, true)
#undef GRANUM_BOUND

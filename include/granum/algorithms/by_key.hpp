// Reductions and scans over each segment, which is a stretch of adjacent equal keys.
#pragma once

#include <granum/algorithms/numeric.hpp>
#include <granum/algorithms/overloads.hpp>

namespace granum::detail::algo {

// The partial result of a segmented scan over some adjacent values: the join of those in their last segment, and the
// number of segments that start among them. A bool will do for Count where only the values are wanted.
template <class T, class Count>
struct SegmentedValue {
  T value;
  Count starts;
};

template <class T, class Count>
struct MakeSegmentedValue {
  KOKKOS_FUNCTION SegmentedValue<T, Count> operator()(const auto& value, bool starts) const {
    return {static_cast<T>(value), starts};
  }
};

template <class Join>
struct SegmentedJoin {
  template <class T, class Count>
  KOKKOS_FUNCTION SegmentedValue<T, Count> operator()(const SegmentedValue<T, Count>& a,
                                                      const SegmentedValue<T, Count>& b) const {
    return {b.starts ? b.value : static_cast<T>(join(a.value, b.value)), static_cast<Count>(a.starts + b.starts)};
  }
  Join join;
};

// Scans each segment separately, and returns the number of segments.
template <class T, class Count, class Join>
KOKKOS_FUNCTION Count scan_segments(const auto& executor, Index n, const auto& values, const auto& starts,
                                    const Join& join, const auto& sink) {
  const auto segments = algo::mapped(MakeSegmentedValue<T, Count>(), values, starts);
  return algo::scan<SegmentedValue<T, Count>>(executor, n, segments, SegmentedJoin<Join>{join}, sink).starts;
}

// Returns the values as a Range, after checking that there is one for each key. A View of them may not have more.
template <class Argument>
KOKKOS_FUNCTION auto values_for(const auto& executor, const auto& keys, const Argument& values) {
  if constexpr (AnyView<Argument>)
    if (static_cast<Index>(values.extent(0)) != keys.size)
      executor.report_misuse("%s: there are %ld keys in \"%s\" but %lu values in \"%s\"; give one value for each key",
                             keys.size, keys.first.impl_label(), values.extent(0),
                             algo::start_of(executor, values).impl_label());
  return Range<decltype(algo::start_of(executor, values))>{algo::input(executor, values, keys.size), keys.size};
}

// Stores each segment's key at its first item, and its total at its last.
template <class Starts, class Keys, class Values>
struct StoreSegmentTotals {
  KOKKOS_FUNCTION void operator()(Index i, const auto& exclusive, const auto& inclusive) const {
    const Index segment = inclusive.starts - 1;
    if (segment >= keys.impl_remaining() || segment >= values.impl_remaining()) return;
    if (i == 0 || exclusive.starts != inclusive.starts) keys[segment] = starts.items[i];
    if (i + 1 == size || starts[i + 1]) values[segment] = inclusive.value;
  }
  Starts starts;
  Index size;
  Keys keys;
  Values values;
};

// Returns the checked start of a destination for n results, which may overlap neither the keys nor the values.
KOKKOS_FUNCTION auto reduction_output(const auto& executor, const auto& keys, const auto& values, const auto& out,
                                      Index n) {
  return algo::output_for<InPlace::no>(executor, keys, algo::output_for<InPlace::no>(executor, values, out, n), n);
}

template <class Join = Plus, class Equal = EqualTo>
KOKKOS_FUNCTION Index reduce_by_key(const auto& executor, const auto& keys, const auto& in_values, const auto& out_keys,
                                    const auto& out_values, const Join& join = {}, const Equal& equal = {}) {
  const auto values = algo::values_for(executor, keys, in_values);
  auto to_keys = algo::reduction_output(executor, keys, values, out_keys, 0);
  auto to_values = algo::reduction_output(executor, keys, values, out_values, 0);
  auto starts = algo::segment_starts(keys.first, equal);
  const StoreSegmentTotals<decltype(starts), decltype(to_keys), decltype(to_values)> store{starts, keys.size, to_keys,
                                                                                           to_values};
  const Index segment_count = algo::scan_segments<typename decltype(to_values)::value_type, Index>(
      executor, keys.size, values.first, starts, join, store);
  // Only now is it known how long the destinations had to be.
  algo::reduction_output(executor, keys, values, to_keys, segment_count);
  algo::reduction_output(executor, keys, values, to_values, segment_count);
  return segment_count;
}

// Returns the checked start of the destination of a scan. It may be the values, but not the keys, because each key is
// also read for its neighbour.
KOKKOS_FUNCTION auto scan_output(const auto& executor, const auto& keys, const auto& values, const auto& out) {
  return algo::output_for<InPlace::no>(executor, keys, algo::output_like(executor, values, out), keys.size);
}

template <class To>
struct StoreInclusiveByKey {
  KOKKOS_FUNCTION void operator()(Index i, const auto&, const auto& inclusive) const { to[i] = inclusive.value; }
  To to;
};

template <class Join = Plus, class Equal = EqualTo>
KOKKOS_FUNCTION auto scan_by_key(const auto& executor, const auto& keys, const auto& in_values, const auto& out,
                                 const Join& join = {}, const Equal& equal = {}) {
  const auto values = algo::values_for(executor, keys, in_values);
  auto to = algo::scan_output(executor, keys, values, out);
  algo::scan_segments<typename decltype(to)::value_type, bool>(executor, keys.size, values.first,
                                                               algo::segment_starts(keys.first, equal), join,
                                                               StoreInclusiveByKey<decltype(to)>{to});
  return to + keys.size;
}

template <class To, class Starts, class T>
struct StoreExclusiveByKey {
  KOKKOS_FUNCTION void operator()(Index i, const auto& exclusive, const auto&) const {
    to[i] = starts[i] ? init : exclusive.value;
  }
  To to;
  Starts starts;
  T init;
};

template <class Init, class Join = Plus, class Equal = EqualTo>
KOKKOS_FUNCTION auto exclusive_scan_by_key(const auto& executor, const auto& keys, const auto& in_values,
                                           const auto& out, const Init& init, const Join& join = {},
                                           const Equal& equal = {}) {
  const auto values = algo::values_for(executor, keys, in_values);
  auto to = algo::scan_output(executor, keys, values, out);
  auto starts = algo::segment_starts(keys.first, equal);
  using T = typename decltype(to)::value_type;
  const Seeded<T, decltype(values.first), Join, decltype(starts)> items{values.first, static_cast<T>(init), join,
                                                                        starts};
  algo::scan_segments<T, bool>(executor, keys.size, items, starts, join,
                               StoreExclusiveByKey<decltype(to), decltype(starts), T>{to, starts, items.init});
  return to + keys.size;
}

}  // namespace granum::detail::algo

// Joins the values of each run of equal keys, and returns the number of runs.
GRANUM_ALGORITHM(granum, reduce_by_key, one_range)
// An inclusive scan that starts again with each run of equal keys.
GRANUM_ALGORITHM(granum, scan_by_key, one_range)
// An exclusive scan that starts again from `init` with each run of equal keys.
GRANUM_ALGORITHM(granum, exclusive_scan_by_key, one_range)

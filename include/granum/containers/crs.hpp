// Crs: a sparse graph in compressed row storage, and the kernels that build and transpose one.
#pragma once

#include <granum/parallel/for.hpp>
#include <granum/parallel/scan.hpp>
#include <granum/view/mirror.hpp>

namespace Kokkos {

// Row r holds the entries from row_map(r) up to row_map(r + 1). Arg1 is a space, or a layout followed by a space in
// Arg2.
template <class DataType, class Arg1, class Arg2 = void,
          class SizeType = typename ViewTraits<DataType*, Arg1, Arg2>::size_type>
class Crs {
  using traits = ViewTraits<DataType*, Arg1, Arg2>;

 public:
  using data_type = DataType;
  using size_type = SizeType;
  using array_layout = typename traits::array_layout;
  using execution_space = typename traits::execution_space;
  using memory_space = typename traits::memory_space;
  using device_type = typename traits::device_type;
  using staticcrsgraph_type = Crs;
  using row_map_type = View<size_type*, array_layout, device_type>;
  using entries_type = View<DataType*, array_layout, device_type>;
  using host_mirror_type = Crs<DataType, array_layout, typename entries_type::host_mirror_type::device_type, SizeType>;
  using HostMirror = host_mirror_type;

  Crs() = default;
  KOKKOS_FUNCTION Crs(const row_map_type& offsets, const entries_type& values) : row_map(offsets), entries(values) {}

  KOKKOS_FUNCTION size_type numRows() const { return static_cast<size_type>(row_map.empty() ? 0 : row_map.size() - 1); }

  row_map_type row_map;
  entries_type entries;
};

}  // namespace Kokkos

namespace granum::detail {

// Returns a new host View with the contents of `source`, or an unallocated View if `source` is unallocated.
template <class V>
typename V::host_mirror_type filled_mirror(const V& source) {
  if (!source.is_allocated()) return {};
  const auto mirror = Kokkos::create_mirror(source);
  granum::copy(mirror, source);
  return mirror;
}

template <class Offsets, class Counts>
struct OffsetsFromCounts {
  using value_type = typename Offsets::value_type;
  KOKKOS_FUNCTION void operator()(std::size_t row, value_type& offset, bool final) const {
    if (final) offsets(row) = offset;
    if (row < counts.size()) offset += counts(row);
  }
  Offsets offsets;
  Counts counts;
};

// The two passes of count_and_fill_crs. If `counts` is allocated, it calls the program's functor with a null pointer to
// count a row. Otherwise it passes the address of the row's entries, to fill them.
template <class Graph, class Functor>
struct CountOrFill {
  using size_type = typename Graph::size_type;
  KOKKOS_FUNCTION void operator()(size_type row) const {
    using Entry = typename Graph::entries_type::value_type;
    if (counts.is_allocated())
      counts(row) = functor(row, static_cast<Entry*>(nullptr));
    else if (graph.row_map(row) != graph.row_map(row + 1))
      functor(row, &graph.entries(graph.row_map(row)));
  }
  Functor functor;
  typename Graph::row_map_type counts;
  Graph graph;
};

// The two passes of transpose_crs. Both count the entries of each column. If `transposed` is allocated, the count so
// far is also the position at which an entry goes into its row of that graph.
template <class In, class Counts, class Out>
struct VisitColumns {
  KOKKOS_FUNCTION void operator()(std::size_t row) const {
    for (auto k = graph.row_map(row); k < graph.row_map(row + 1); ++k) {
      const auto column = static_cast<std::size_t>(graph.entries(k));
      if (column >= counts.size())
        detail::fail_anywhere("transpose_crs: row %lu names row %ld, but there are only %lu; the graph must be square",
                              row, static_cast<long>(column), counts.size());
      const auto place = Kokkos::atomic_fetch_inc(&counts(column));
      if (transposed.entries.is_allocated())
        transposed.entries(transposed.row_map(column) + place) = static_cast<typename Out::data_type>(row);
    }
  }
  In graph;
  Counts counts;
  Out transposed;
};

}  // namespace granum::detail

namespace Kokkos {

// Allocates `offsets` with one element more than `counts`, fills it with their prefix sums, and returns the total.
template <class Offsets, class Counts>
typename Offsets::value_type get_crs_row_map_from_counts(Offsets& offsets, const Counts& counts,
                                                         std::string_view label = "row_map") {
  offsets = Offsets(view_alloc(WithoutInitializing, typename Offsets::memory_space(), label), counts.size() + 1);
  typename Offsets::value_type total = 0;
  Kokkos::parallel_scan("Kokkos::Crs::row_map", RangePolicy<typename Offsets::execution_space>(0, offsets.size()),
                        granum::detail::OffsetsFromCounts<Offsets, Counts>{offsets, counts}, total);
  return total;
}

// functor(row, entries) must return the length of the row and, unless `entries` is null, write the row there.
template <class Graph, class Functor>
void count_and_fill_crs(Graph& graph, typename Graph::size_type rows, const Functor& functor) {
  using Pass = granum::detail::CountOrFill<Graph, Functor>;
  const RangePolicy<typename Graph::execution_space, IndexType<typename Graph::size_type>> each_row(0, rows);
  const typename Graph::row_map_type counts(
      view_alloc(WithoutInitializing, typename Graph::row_map_type::memory_space(), "Kokkos::Crs::counts"), rows);
  Kokkos::parallel_for("Kokkos::Crs::count", each_row, Pass{functor, counts, {}});
  Graph built;
  built.entries = typename Graph::entries_type("entries", Kokkos::get_crs_row_map_from_counts(built.row_map, counts));
  Kokkos::parallel_for("Kokkos::Crs::fill", each_row, Pass{functor, {}, built});
  each_row.space().fence("Kokkos::Crs: the graph is ready");
  graph = built;
}

// Allocates `counts`, and sets counts(r) to the number of entries that equal r.
template <class Counts, class D, class A1, class A2, class S>
void get_crs_transpose_counts(Counts& counts, const Crs<D, A1, A2, S>& graph,
                              std::string_view label = "transpose_counts") {
  using Graph = Crs<D, A1, A2, S>;
  const RangePolicy<typename Graph::execution_space> each_row(0, graph.numRows());
  counts = Counts(label, graph.numRows());
  Kokkos::parallel_for("Kokkos::Crs::transpose_counts", each_row,
                       granum::detail::VisitColumns<Graph, Counts, Graph>{graph, counts, {}});
  each_row.space().fence("Kokkos::Crs: the counts are ready");
}

// The order within a row of the result is unspecified.
template <class D, class A1, class A2, class S>
void transpose_crs(Crs<D, A1, A2, S>& transposed, const Crs<D, A1, A2, S>& graph) {
  using Graph = Crs<D, A1, A2, S>;
  using Counts = typename Graph::row_map_type;
  const RangePolicy<typename Graph::execution_space> each_row(0, graph.numRows());
  Counts counts;
  Kokkos::get_crs_transpose_counts(counts, graph, "Kokkos::Crs::counts");
  Graph built;
  built.entries = typename Graph::entries_type(
      "transpose_entries", Kokkos::get_crs_row_map_from_counts(built.row_map, counts, "transpose_row_map"));
  Kokkos::deep_copy(each_row.space(), counts, 0);
  Kokkos::parallel_for("Kokkos::Crs::transpose", each_row,
                       granum::detail::VisitColumns<Graph, Counts, Graph>{graph, counts, built});
  each_row.space().fence("Kokkos::Crs: the graph is ready");
  transposed = built;
}

// Unlike a View's mirror, a graph's has the contents too, because a row map without its values describes nothing.
template <class D, class A1, class A2, class S>
auto create_mirror(const Crs<D, A1, A2, S>& graph) {
  using granum::detail::filled_mirror;
  return typename Crs<D, A1, A2, S>::host_mirror_type(granum::detail::filled_mirror(graph.row_map),
                                                      granum::detail::filled_mirror(graph.entries));
}
template <class D, class A1, class A2, class S>
auto create_mirror_view(const Crs<D, A1, A2, S>& graph) {
  using Graph = Crs<D, A1, A2, S>;
  if constexpr (SpaceAccessibility<HostSpace, typename Graph::memory_space>::accessible)
    return typename Graph::host_mirror_type(graph.row_map, graph.entries);
  else
    return Kokkos::create_mirror(graph);
}

}  // namespace Kokkos

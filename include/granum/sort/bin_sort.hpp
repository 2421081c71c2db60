// BinSort, which finds the permutation that groups keys by bin, and applies it to any number of Views.
#pragma once

#include <granum/parallel/reduce.hpp>
#include <granum/parallel/scan.hpp>
#include <granum/sort/bin_kernels.hpp>
#include <granum/sort/bin_ops.hpp>
#include <granum/sort/merge.hpp>
#include <granum/view/deep_copy.hpp>

namespace Kokkos {

// Groups keys into bins, and gives a permutation that can then be applied to other Views.
template <class Keys, class BinOp, class Space = typename Keys::device_type,
          class SizeType = typename Keys::memory_space::size_type>
class BinSort {
 public:
  using exec_space = typename Space::execution_space;
  using size_type = SizeType;
  using value_type = size_type;
  using bin_op_type = BinOp;
  using offset_type = View<size_type*, Space>;
  using bin_count_type = View<const int*, Space>;
  using const_key_view_type = typename Keys::const_type;
  using const_rnd_key_view_type = std::conditional_t<is_view_v<Keys>,
                                                     View<typename Keys::const_data_type, typename Keys::array_layout,
                                                          typename Keys::device_type, MemoryTraits<RandomAccess>>,
                                                     const_key_view_type>;
  using const_key_scalar = typename Keys::const_value_type;
  using non_const_key_scalar = typename Keys::non_const_value_type;
  using bin_count_atomic_type = View<int*, Space, MemoryTraits<Atomic>>;

  BinSort() = default;

  template <ExecutionSpace Exec>
  BinSort(const Exec& exec, const_key_view_type keys, int begin, int end, BinOp op, bool within_bins = false)
      : bin_op(op), range_begin(begin), range_end(end), sort_within_bins(within_bins), keys_(keys) {
    if (begin < 0 || begin > end || end > keys.extent_int(0) || op.max_bins() < 1)
      granum::detail::raise(
          "BinSort: cannot put keys [%d, %d) of \"%s\", which has %zu, into %d bins; check the bounds", begin, end,
          keys.label().c_str(), keys.extent(0), static_cast<int>(op.max_bins()));
    const auto named = [&](const char* name) { return Kokkos::view_alloc(exec, impl_label(name)); };
    bin_count_atomic = Counts_(named("bin_count"), op.max_bins());
    bin_count_const = bin_count_atomic;
    bin_offsets = offset_type(named("bin_offsets"), op.max_bins());
    sort_order = offset_type(named("sort_order"), end - begin);
  }
  template <ExecutionSpace Exec>
  BinSort(const Exec& exec, const_key_view_type keys, BinOp op, bool within_bins = false)
      : BinSort(exec, keys, 0, keys.extent_int(0), op, within_bins) {}
  BinSort(const_key_view_type keys, int begin, int end, BinOp op, bool within_bins = false)
      : BinSort(exec_space(), keys, begin, end, op, within_bins) {}
  BinSort(const_key_view_type keys, BinOp op, bool within_bins = false)
      : BinSort(exec_space(), keys, op, within_bins) {}

  template <ExecutionSpace Exec>
  void create_permute_vector(const Exec& exec) {
    impl_count_keys(exec);
    impl_scan_counts(exec);
    impl_scatter_keys(exec);
    if (sort_within_bins) impl_sort_within_bins(exec);
  }
  void create_permute_vector() {
    impl_fenced([&](const exec_space& exec) { create_permute_vector(exec); });
  }

  // Permutes rows [begin, end) of a View of any rank, as many as there are keys.
  template <ExecutionSpace Exec, class Values>
  void sort(const Exec& exec, const Values& values, int begin, int end) const {
    static_assert(granum::detail::reaches<Exec, typename Values::memory_space>,
                  "BinSort: the execution space cannot reach the values; sort a mirror of them");
    if (values.extent(0) == 0) return;
    if (begin < 0 || end > values.extent_int(0) || end - begin != impl_key_count())
      granum::detail::raise("BinSort: rows [%d, %d) of \"%s\", which has %zu, do not match the %zu keys; give as many",
                            begin, end, values.label().c_str(), values.extent(0), sort_order.size());
    impl_permute_rows(exec, values, begin);
  }
  template <ExecutionSpace Exec, class Values>
  void sort(const Exec& exec, const Values& values) const {
    sort(exec, values, 0, impl_key_count());
  }
  template <class Values>
  void sort(const Values& values, int begin, int end) const {
    impl_fenced([&](const exec_space& exec) { sort(exec, values, begin, end); });
  }
  template <class Values>
  void sort(const Values& values) const {
    sort(values, 0, impl_key_count());
  }

  // Element i is the index of the key that belongs at position i.
  KOKKOS_FUNCTION offset_type get_permute_vector() const { return sort_order; }
  KOKKOS_FUNCTION offset_type get_bin_offsets() const { return bin_offsets; }
  KOKKOS_FUNCTION bin_count_type get_bin_count() const { return bin_count_const; }

  bin_count_atomic_type bin_count_atomic;
  bin_count_type bin_count_const;  // the same counts
  offset_type bin_offsets;
  offset_type sort_order;
  BinOp bin_op;
  int range_begin = 0;
  int range_end = 0;
  bool sort_within_bins = false;

 private:
  using Counts_ = View<int*, Space>;
  using Kernels_ = granum::detail::BinKernels<const_rnd_key_view_type, BinOp, Counts_, offset_type>;

  static std::string impl_label(const char* name) { return std::string("Kokkos::SortImpl::BinSortFunctor::") + name; }

  Kernels_ impl_kernels() const { return {keys_, bin_op, range_begin, bin_count_atomic, bin_offsets, sort_order}; }
  int impl_key_count() const { return sort_order.extent_int(0); }
  int impl_bin_count() const { return bin_count_const.extent_int(0); }

  template <class Exec>
  void impl_count_keys(const Exec& exec) const {
    const RangePolicy<Exec, typename Kernels_::Count> keys(exec, 0, impl_key_count());
    Kokkos::deep_copy(exec, Counts_(bin_count_atomic), 0);
    Kokkos::parallel_for("Kokkos::Sort::BinCount", keys, impl_kernels());
  }

  template <class Exec>
  void impl_scan_counts(const Exec& exec) const {
    const RangePolicy<Exec, typename Kernels_::Scan> bins(exec, 0, impl_bin_count());
    Kokkos::parallel_scan("Kokkos::Sort::BinOffset", bins, impl_kernels());
  }

  // This counts again from zero. Keeping each key's rank from the first count would need a temporary, and freeing that
  // would wait for the GPU.
  template <class Exec>
  void impl_scatter_keys(const Exec& exec) const {
    const RangePolicy<Exec, typename Kernels_::Scatter> keys(exec, 0, impl_key_count());
    Kokkos::deep_copy(exec, Counts_(bin_count_atomic), 0);
    Kokkos::parallel_for("Kokkos::Sort::BinBinning", keys, impl_kernels());
  }

  // One thread sorts each bin. If any is too large for that, one merge sort then orders all the keys.
  template <class Exec>
  void impl_sort_within_bins(const Exec& exec) const {
    const RangePolicy<Exec, typename Kernels_::SortBin> bins(exec, 0, impl_bin_count());
    int too_large = 0;
    Kokkos::parallel_reduce("Kokkos::Sort::BinSort", bins, impl_kernels(), too_large);
    if (too_large == 0) return;
    const typename Kernels_::KeyLess less{keys_, bin_op, /*compares_bins=*/true};
    granum::detail::merge_sort(exec, sort_order.data(), static_cast<granum::detail::NoPayload*>(nullptr),
                               impl_key_count(), less);
  }

  // Gathers the rows from `begin` on into a temporary, in sorted order, and then copies them back.
  template <class Exec, class Values>
  void impl_permute_rows(const Exec& exec, const Values& values, int begin) const {
    using T = typename Values::value_type;
    constexpr bool is_vector = requires { requires Values::rank() == 1; };
    const std::size_t rows = sort_order.size();
    const bool rows_fastest = granum::detail::is_first_fastest(values);
    const auto first_row = granum::detail::Flat<T>::row_of(values, begin, rows_fastest);
    const auto sorted =
        granum::detail::spare_array<T>(exec, impl_label("sorted_values").c_str(), rows * first_row.size());
    for (const bool gathers : {true, false})
      Kokkos::parallel_for("Kokkos::Sort::CopyPermute", RangePolicy<Exec>(exec, 0, sorted.size()),
                           granum::detail::PermuteRows<T, size_type, is_vector>{
                               first_row, rows, values.stride(0), rows_fastest, sort_order.data(),
                               static_cast<size_type>(range_begin), sorted.data(), gathers});
  }

  // A call without an instance first waits for all instances, and is complete on return.
  template <class Work>
  static void impl_fenced(const Work& work) {
    fence("Kokkos::BinSort: before");
    work(exec_space());
    exec_space().fence("Kokkos::BinSort: after");
  }

  const_rnd_key_view_type keys_;
};

}  // namespace Kokkos

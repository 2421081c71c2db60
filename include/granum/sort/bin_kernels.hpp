// The kernels of BinSort.
#pragma once

#include <granum/atomic/atomics.hpp>
#include <granum/sort/nested.hpp>
#include <granum/view/flat.hpp>

namespace granum::detail {

// The steps of a counting sort of the keys' indices. A work tag selects the step.
template <class Keys, class BinOp, class Counts, class Offsets>
struct BinKernels {
  using Size = typename Offsets::value_type;
  struct Count {};
  struct Scan {};
  struct Scatter {};
  struct SortBin {};
  // One thread sorts a bin of up to this many keys. A higher limit avoids more merge sorts, but lets one thread hold up
  // the rest for longer.
  static constexpr int largest_serial_bin = 256;

  KOKKOS_FUNCTION void operator()(Count, int i) const {
    const int bin = op.bin(keys, begin + i);
    if (bin < 0 || bin >= counts.extent_int(0))
      detail::fail_anywhere("BinSort: key %d lies outside the %d bins; widen the range given to the bin operation",
                            begin + i, counts.extent_int(0));
    Kokkos::atomic_inc(&counts(bin));
  }

  KOKKOS_FUNCTION void operator()(Scan, int bin, Size& sum, bool final) const {
    if (final) offsets(bin) = sum;
    sum += counts(bin);
  }

  KOKKOS_FUNCTION void operator()(Scatter, int i) const {
    const int bin = op.bin(keys, begin + i);
    permutation(offsets(bin) + Kokkos::atomic_fetch_add(&counts(bin), 1)) = begin + i;
  }

  KOKKOS_FUNCTION void operator()(SortBin, int bin, int& too_large) const {
    if (counts(bin) > largest_serial_bin) {
      ++too_large;
      return;
    }
    const auto members =
        Kokkos::subview(permutation, Kokkos::pair<Size, Size>(offsets(bin), offsets(bin) + counts(bin)));
    const KeyLess less{keys, op, /*compares_bins=*/false};
    detail::sort_serially(IndexedArray<decltype(members), NoPayload, KeyLess>{members, {}, less}, counts(bin));
  }

  // Compares two keys by their indices. Of equal keys the earlier is less, so that the result does not depend on the
  // order of the atomic operations.
  struct KeyLess {
    KOKKOS_FUNCTION bool operator()(int a, int b) const {
      if (compares_bins)
        if (const int difference = op.bin(keys, a) - op.bin(keys, b); difference != 0) return difference < 0;
      return op(keys, a, b) || (!op(keys, b, a) && a < b);
    }
    Keys keys;
    BinOp op;
    bool compares_bins;
  };

  Keys keys;
  BinOp op;
  int begin;  // the index of the first key
  Counts counts;
  Offsets offsets;
  Offsets permutation;
};

// Gathers the rows of a View into an array in the order of a permutation, or copies the array back unchanged. A row is
// all the elements with one first index. Consecutive values of i follow the View's memory. A View that is known to
// have rank 1 gets a short loop, which keeps more of its scattered loads in flight.
template <class T, class Size, bool IsVector>
struct PermuteRows {
  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    const std::size_t width = IsVector ? 1 : first_row.size();
    const std::size_t row = width == 1 ? i : (rows_fastest ? i % rows : i / width);
    T* const column =
        IsVector ? first_row.dense_data() : &first_row[width == 1 ? 0 : (rows_fastest ? i / rows : i % width)];
    if (gathers)
      sorted[i] = column[(permutation[row] - first_key) * row_stride];
    else
      column[row * row_stride] = sorted[i];
  }

  Flat<T> first_row;
  std::size_t rows;
  std::size_t row_stride;
  bool rows_fastest;
  const Size* permutation;
  Size first_key;
  T* sorted;
  bool gathers;
};

}  // namespace granum::detail

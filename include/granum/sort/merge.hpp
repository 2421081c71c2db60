// A stable merge sort for any execution space: each item sorts a piece, then passes of merges double the sorted runs.
#pragma once

#include <granum/base/min_max.hpp>
#include <granum/base/swap.hpp>
#include <granum/parallel/for.hpp>
#include <granum/runtime/sort.hpp>
#include <granum/view/spare_array.hpp>

namespace granum::detail {

// With `run` 0, sorts each piece from `from` into `to`. Otherwise writes one piece of the merge of two runs.
template <class Key, class Payload, class Compare>
struct MergePass {
  using Arrays = SortArrays<Key, Payload>;
  // Runs up to this long are made by insertion.
  static constexpr std::size_t shortest_run = 8;

  KOKKOS_FUNCTION void operator()(std::size_t item) const {
    const std::size_t begin = item * piece;
    const std::size_t end = bounded(begin + piece);
    if (run == 0) return sort_piece(begin, end);

    // The diagonal search: how many of the elements before `begin` come from the left run.
    const std::size_t start = begin - begin % (2 * run);
    const std::size_t middle = bounded(start + run);
    const std::size_t stop = bounded(middle + run);
    std::size_t low = begin - start > stop - middle ? begin - (stop - middle) : start;
    for (std::size_t high = Kokkos::min(begin, middle); low < high;) {
      const std::size_t left = low + (high - low) / 2;
      if (before(from.keys[middle + (begin - left) - 1], from.keys[left]))
        high = left;
      else
        low = left + 1;
    }
    merge(from, low, middle, middle + (begin - low), stop, to, begin, end);
  }

  Arrays from;
  Arrays to;
  std::size_t count;
  std::size_t piece;
  std::size_t run;
  bool in_place;  // whether sorted pieces are wanted in `from` instead
  Compare compare;

 private:
  GRANUM_ALLOW_HOST_CALLS
  KOKKOS_FORCEINLINE_FUNCTION bool before(const Key& a, const Key& b) const { return compare(a, b); }
  KOKKOS_FUNCTION std::size_t bounded(std::size_t i) const { return i < count ? i : count; }

  KOKKOS_FORCEINLINE_FUNCTION void merge(Arrays source, std::size_t left, std::size_t middle, std::size_t right,
                                         std::size_t stop, Arrays target, std::size_t at, std::size_t end) const {
    // No branch depends on a comparison, which on unsorted keys is a coin toss.
    for (; at < end && left < middle && right < stop; ++at) {
      const bool takes_right = before(source.keys[right], source.keys[left]);
      target.put(at, source, takes_right ? right : left);
      right += takes_right;
      left += !takes_right;
    }
    for (std::size_t rest = left < middle ? left : right; at < end; ++at) target.put(at, source, rest++);
  }

  KOKKOS_FUNCTION void sort_piece(std::size_t begin, std::size_t end) const {
    for (std::size_t i = begin; i < end; ++i) {
      std::size_t at = i;
      for (; (at - begin) % shortest_run != 0 && before(from.keys[i], to.keys[at - 1]); --at) to.put(at, to, at - 1);
      to.put(at, from, i);
    }
    Arrays sorted = to;
    Arrays spare = from;
    for (std::size_t width = shortest_run; width < end - begin; width *= 2) {
      for (std::size_t start = begin; start < end; start += 2 * width) {
        const std::size_t middle = Kokkos::min(start + width, end);
        const std::size_t stop = Kokkos::min(middle + width, end);
        merge(sorted, start, middle, middle, stop, spare, start, stop);
      }
      Kokkos::kokkos_swap(sorted, spare);
    }
    if ((sorted.keys == from.keys) != in_place)
      for (std::size_t i = begin; i < end; ++i) spare.put(i, sorted, i);
  }
};

template <class Exec, class Key, class Payload, class Compare>
void merge_sort(const Exec& exec, Key* keys, Payload* payload, std::size_t count, const Compare& compare) {
  // A GPU needs many items. On the host, a shorter piece does not pay for waking a worker.
  constexpr std::size_t shortest_piece = Exec::impl_on_gpu ? 16 : 2048;
  const std::size_t workers = Exec::impl_on_gpu ? count : concurrency(exec.impl_executor());
  const std::size_t piece = Kokkos::max(std::size_t{shortest_piece}, (count + workers - 1) / workers);
  const Kokkos::RangePolicy<Exec> pieces(exec, 0, (count + piece - 1) / piece);

  const auto spare_keys = spare_array<Key>(exec, "Kokkos::sort::spare", count);
  using Stored = std::conditional_t<std::is_empty_v<Payload>, char, Payload>;
  Kokkos::View<Stored*, typename Exec::memory_space> spare_payload;
  SortArrays<Key, Payload> spare{spare_keys.data(), nullptr};
  if constexpr (!std::is_empty_v<Payload>) {
    spare_payload = spare_array<Payload>(exec, "Kokkos::sort::spare", count);
    spare.payload = spare_payload.data();
  }

  // The pieces start on whichever side makes the last pass end in the caller's arrays.
  bool in_place = true;
  for (std::size_t run = piece; run < count; run *= 2) in_place = !in_place;
  MergePass<Key, Payload, Compare> pass{{keys, payload}, spare, count, piece, 0, in_place, compare};
  for (; pass.run < count; pass.run = pass.run == 0 ? piece : 2 * pass.run) {
    Kokkos::parallel_for("Kokkos::sort::merge", pieces, pass);
    if (pass.run != 0 || !in_place) Kokkos::kokkos_swap(pass.from, pass.to);
  }
}

}  // namespace granum::detail

// Gives each standard algorithm its public name, and says which arguments its calls start with.
#pragma once

#include <granum/algorithms/modifying.hpp>
#include <granum/algorithms/numeric.hpp>
#include <granum/algorithms/overloads.hpp>
#include <granum/algorithms/searching.hpp>

// Each algorithm does what the one of its name in the standard library does. Its arguments are an optional label and an
// instance, or else a team, and then Views of rank 1 or their iterators.
GRANUM_ALGORITHM(Kokkos::Experimental, find, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, find_if, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, find_if_not, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, all_of, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, any_of, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, none_of, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, count, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, count_if, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, adjacent_find, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, search_n, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, is_sorted, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, is_sorted_until, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, is_partitioned, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, partition_point, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, min_element, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, max_element, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, minmax_element, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, mismatch, two_ranges)
GRANUM_ALGORITHM(Kokkos::Experimental, equal, two_ranges)
GRANUM_ALGORITHM(Kokkos::Experimental, lexicographical_compare, two_ranges)
GRANUM_ALGORITHM(Kokkos::Experimental, search, two_ranges)
GRANUM_ALGORITHM(Kokkos::Experimental, find_end, two_ranges)
GRANUM_ALGORITHM(Kokkos::Experimental, find_first_of, two_ranges)

GRANUM_ALGORITHM(Kokkos::Experimental, for_each, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, transform, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, copy, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, copy_backward, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, move, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, move_backward, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, copy_if, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, remove_copy, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, remove_copy_if, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, unique_copy, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, replace_copy, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, replace_copy_if, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, reverse_copy, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, partition_copy, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, for_each_n, counted)
GRANUM_ALGORITHM(Kokkos::Experimental, copy_n, counted)
GRANUM_ALGORITHM(Kokkos::Experimental, rotate_copy, pivoted)

GRANUM_ALGORITHM(Kokkos::Experimental, fill, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, generate, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, replace, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, replace_if, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, remove, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, remove_if, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, unique, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, reverse, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, shift_left, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, shift_right, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, swap_ranges, writes)
GRANUM_ALGORITHM(Kokkos::Experimental, fill_n, counted | writes)
GRANUM_ALGORITHM(Kokkos::Experimental, generate_n, counted | writes)
GRANUM_ALGORITHM(Kokkos::Experimental, rotate, pivoted | writes)

GRANUM_ALGORITHM(Kokkos::Experimental, reduce, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, transform_reduce, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, inclusive_scan, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, exclusive_scan, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, transform_inclusive_scan, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, transform_exclusive_scan, one_range)
GRANUM_ALGORITHM(Kokkos::Experimental, adjacent_difference, one_range)

namespace Kokkos::Experimental {

// Runs on the default instance, or on the host's for elements that only the host reaches.
template <granum::detail::algo::Iterator A, granum::detail::algo::Iterator B>
void iter_swap(A a, B b) {
  using Exec =
      std::conditional_t<granum::detail::gpu_reaches(A::impl_kind) && granum::detail::gpu_reaches(B::impl_kind),
                         DefaultExecutionSpace, DefaultHostExecutionSpace>;
  Experimental::swap_ranges("Kokkos::iter_swap", Exec(), a, a + 1, b);
}

}  // namespace Kokkos::Experimental

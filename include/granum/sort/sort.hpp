// sort and sort_by_key, and their stable forms.
#pragma once

#include <granum/backend/sort.hpp>
#include <granum/sort/contiguous_array.hpp>
#include <granum/sort/merge.hpp>
#include <granum/sort/partition.hpp>

namespace granum::detail {

// Sorts with a radix sort where it can, and with a merge sort otherwise. Both are stable, and need a temporary as large
// as the input. `Payload` is NoPayload or an unsigned integer of 4 or 8 bytes.
template <class Exec, class Key, class Payload, class Compare>
void sort_whole(const Exec& exec, Key* keys, Payload* payload, std::size_t count, const Compare& compare) {
  constexpr bool by_radix = std::is_same_v<Compare, Less> && std::is_arithmetic_v<Key> && sizeof(Key) <= 8;
  // A vendor's merge sort loses elements where the comparator is no strict weak order, so only its radix sort is used.
  if constexpr (!by_radix || (Exec::impl_on_gpu && !VendorSort::takes<Key>)) {
    detail::merge_sort(exec, keys, payload, count, compare);
  } else {
    const Dispatch dispatch{exec.impl_handle(), "Kokkos::sort"};
    const ScopedActivity activity(Activity::parallel_for, dispatch);
    if constexpr (Exec::impl_on_gpu) {
      VendorSort::radix_sort(exec, keys, payload, count);
    } else {
      using enum host::KeyKind;
      constexpr auto kind =
          std::is_floating_point_v<Key> ? floating : (std::is_signed_v<Key> ? signed_integer : unsigned_integer);
      host::radix_sort(dispatch,
                       {count, keys, sizeof(Key), kind, payload, std::is_empty_v<Payload> ? 0 : sizeof(Payload)});
    }
  }
}

enum class Ties { any_order, keep_order };

// Returns the most elements that the host sorts at once. Longer parts need less partitioning, which one thread does,
// but a larger temporary.
template <class Key, class Payload>
std::size_t longest_host_part(std::size_t count) {
  constexpr std::size_t negligible_bytes = std::size_t{32} << 20;
  if constexpr (std::is_empty_v<Payload>)
    return Kokkos::max(negligible_bytes / sizeof(Key), count / 16);
  else
    return Kokkos::max(2 * negligible_bytes / (sizeof(Key) + sizeof(Payload)), count / 8 * 5);
}

// On the host, Kokkos sorts keys in place, and pairs with a temporary of about half their size. To need no more memory
// than that, a large array is sorted in parts, unless equal keys must keep their order.
template <class Exec, class Key, class Payload, class Compare>
void sort_arrays(const Exec& exec, Key* keys, Payload* payload, std::size_t count, const Compare& compare,
                 [[maybe_unused]] Ties ties) {
  const auto sort = [&](SortArrays<Key, Payload> part, std::size_t length) {
    if (length > 1) detail::sort_whole(exec, part.keys, part.payload, length, compare);
  };
  if constexpr (!Exec::impl_on_gpu) {
    const std::size_t longest = detail::longest_host_part<Key, Payload>(count);
    if (ties == Ties::any_order && count > longest) {
      exec.fence("Kokkos::sort: the calling thread partitions");
      return detail::sort_in_parts(SortArrays<Key, Payload>{keys, payload}, count, longest,
                                   Comparator<Compare, false>{compare}, sort);
    }
  }
  sort({keys, payload}, count);
}

struct Iota {
  KOKKOS_FUNCTION void operator()(std::size_t i) const { numbers[i] = i; }
  std::uint64_t* numbers;
};

template <class Exec, class V>
constexpr bool check_sortable() {
  constexpr bool has_valid_type = V::traits::rank == 1 && !std::is_const_v<typename V::value_type>;
  constexpr bool is_accessible = reaches<Exec, typename V::memory_space>;
  static_assert(has_valid_type, "sort: give a View of rank 1 whose elements are not const");
  static_assert(is_accessible,
                "sort: the execution space cannot reach the View; sort it where it lives, or sort a mirror");
  return has_valid_type && is_accessible;
}

template <class Exec, class V, class Compare>
void sort_part(Ties ties, const Exec& exec, const V& view, std::size_t begin, std::size_t end, const Compare& compare) {
  if constexpr (detail::check_sortable<Exec, V>()) {
    if (begin > end || end > view.extent(0))
      detail::raise("sort: [%zu, %zu) is no part of \"%s\", which has %zu elements; check the bounds", begin, end,
                    view.label().c_str(), view.extent(0));
    if (end - begin < 2) return;
    const ContiguousArray keys(exec, detail::plain_view(view), begin, end - begin);
    detail::sort_arrays(exec, keys.data(), static_cast<NoPayload*>(nullptr), end - begin, compare, ties);
    keys.write_back();
  }
}

// A View, or anything like one, such as a DynamicView.
template <class V>
concept SortArgument = requires { typename V::traits; };

template <Kokkos::ExecutionSpace Exec, SortArgument V, class Compare = Less>
void sort_view(Ties ties, const Exec& exec, const V& view, const Compare& compare = {}) {
  detail::sort_part(ties, exec, view, 0, view.extent(0), compare);
}
template <Kokkos::ExecutionSpace Exec, SortArgument V>
void sort_view(Ties ties, const Exec& exec, const V& view, std::size_t begin, std::size_t end) {
  detail::sort_part(ties, exec, view, begin, end, Less());
}
// Without an instance, the sort first waits for all instances, and is complete on return.
template <SortArgument V, class... Rest>
void sort_view(Ties ties, const V& view, const Rest&... rest) {
  const typename V::execution_space exec;
  Kokkos::fence("Kokkos::sort: before");
  detail::sort_view(ties, exec, view, rest...);
  exec.fence("Kokkos::sort: after");
}

// Whether a T can be moved as an unsigned integer of 4 or 8 bytes.
template <class T>
inline constexpr bool moves_as_word =
    std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) && alignof(T) == sizeof(T);

// Moves the values along with their keys.
template <class Exec, class Key, class Values, class Compare>
void sort_with_values(Ties ties, const Exec& exec, Key* keys, const Values& values, const Compare& compare) {
  using Word = std::conditional_t<sizeof(typename Values::value_type) == 4, std::uint32_t, std::uint64_t>;
  const std::size_t count = values.extent(0);
  const ContiguousArray value_array(exec, detail::plain_view(values), 0, count);
  detail::sort_arrays(exec, keys, reinterpret_cast<Word*>(value_array.data()), count, compare, ties);
  value_array.write_back();
}

// Moves each value's index along with its key, and permutes the values afterwards.
template <class Exec, class Key, class Values, class Compare>
void sort_with_indices(Ties ties, const Exec& exec, Key* keys, const Values& values, const Compare& compare) {
  const std::size_t count = values.extent(0);
  const auto indices = detail::spare_array<std::uint64_t>(exec, "Kokkos::sort::order", count);
  Kokkos::parallel_for("Kokkos::sort::number", Kokkos::RangePolicy<Exec>(exec, 0, count), Iota{indices.data()});
  detail::sort_arrays(exec, keys, indices.data(), count, compare, ties);
  ContiguousArray(exec, detail::plain_view(values), 0, count, /*may_be_in_place=*/false).write_back(indices.data());
}

template <class Exec, class Keys, class Values, class Compare = Less>
void sort_pairs(Ties ties, const Exec& exec, const Keys& keys, const Values& values, const Compare& compare = {}) {
  if constexpr (detail::check_sortable<Exec, Keys>() && detail::check_sortable<Exec, Values>()) {
    const std::size_t count = keys.extent(0);
    if (values.extent(0) != count)
      detail::fail(
          "sort_by_key: values and keys extents must be the same, but \"%s\" has %zu and \"%s\" %zu; take a subview",
          values.label().c_str(), values.extent(0), keys.label().c_str(), count);
    if (count < 2) return;

    const ContiguousArray key_array(exec, detail::plain_view(keys), 0, count);
    if constexpr (moves_as_word<typename Values::non_const_value_type>)
      detail::sort_with_values(ties, exec, key_array.data(), values, compare);
    else
      detail::sort_with_indices(ties, exec, key_array.data(), values, compare);
    key_array.write_back();
  }
}

}  // namespace granum::detail

namespace Kokkos {

// Sorts a View of rank 1 in place, in ascending order unless a comparator is given.
template <ExecutionSpace Exec, granum::detail::SortArgument V, class Compare = granum::detail::Less>
void sort(const Exec& exec, const V& view, const Compare& compare = {}) {
  granum::detail::sort_view(granum::detail::Ties::any_order, exec, view, compare);
}

template <ExecutionSpace Exec, granum::detail::SortArgument V>
void sort(const Exec& exec, const V& view, std::size_t begin, std::size_t end) {
  granum::detail::sort_view(granum::detail::Ties::any_order, exec, view, begin, end);
}

template <granum::detail::SortArgument V, class Compare = granum::detail::Less>
  requires(!granum::detail::SortArgument<Compare>)
void sort(const V& view, const Compare& compare = {}) {
  granum::detail::sort_view(granum::detail::Ties::any_order, view, compare);
}

template <granum::detail::SortArgument V>
void sort(const V& view, std::size_t begin, std::size_t end) {
  granum::detail::sort_view(granum::detail::Ties::any_order, view, begin, end);
}

namespace Experimental {

// Sorts the keys, and moves each value along with its key.
template <ExecutionSpace Exec, class Keys, class Values, class Compare = granum::detail::Less>
void sort_by_key(const Exec& exec, const Keys& keys, const Values& values, const Compare& compare = {}) {
  granum::detail::sort_pairs(granum::detail::Ties::any_order, exec, keys, values, compare);
}

}  // namespace Experimental
}  // namespace Kokkos

namespace granum {

// These promise what the Kokkos names leave open: equal keys keep their order.
template <class... Args>
void stable_sort(const Args&... args) {
  detail::sort_view(detail::Ties::keep_order, args...);
}
template <class... Args>
void stable_sort_by_key(const Args&... args) {
  detail::sort_pairs(detail::Ties::keep_order, args...);
}

}  // namespace granum

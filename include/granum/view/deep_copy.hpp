// deep_copy, and granum::copy, which also copies strided data between spaces.
#pragma once

#include <granum/view/view.hpp>

namespace granum::detail {

// Whether a deep_copy goes from View to View. Where one is the element type of the other, it is instead a fill or a
// read of a View of Views.
template <class To, class From>
concept ViewPair = ViewLike<To> && ViewLike<From> && !std::is_same_v<typename To::non_const_value_type, From> &&
                   !std::is_same_v<typename From::non_const_value_type, To>;

// `exec_given` tells whether the program named the instance. `MayStage` allows the staging buffer of granum::copy.
template <bool MayStage, class Exec, class To, class From>
void copy_view(const Exec& exec, bool exec_given, const To& to, const From& from) {
  using T = typename To::non_const_value_type;
  using F = typename From::non_const_value_type;
  constexpr bool same_rank = To::traits::rank == From::traits::rank;
  constexpr bool writable = !std::is_const_v<typename To::value_type>;
  constexpr bool convertible = std::is_same_v<T, F> || std::is_assignable_v<T&, const F&>;
  static_assert(same_rank, "deep_copy: the Views differ in rank; take a subview of the larger one");
  static_assert(writable, "deep_copy: the destination's elements are const; the destination comes first");
  static_assert(convertible, "deep_copy: the source's elements cannot be assigned to the destination's");
  if constexpr (HasOwnLayout<To> || HasOwnLayout<From>) detail::check_own_layouts(to, from);
  if constexpr (same_rank && writable && convertible) {
    constexpr MemoryKind to_kind = kind_of<typename To::memory_space>;
    constexpr MemoryKind from_kind = kind_of<typename From::memory_space>;
    constexpr bool on_gpu = detail::copy_runs_on_gpu(to_kind, from_kind, Exec::impl_on_gpu);
    ElementAction assign;
    // Between spaces that cannot reach each other, elements of one type are copied as bytes. The host converts others.
    if constexpr (within_reach(to_kind, from_kind) || !std::is_same_v<T, F>)
      assign = detail::assignment<on_gpu, T, F>();
    assign.only_if_constructed = std::is_same_v<T, F>;
    const ByteCopy own =
        detail::own_copy<typename To::memory_space, typename From::memory_space>(exec_given ? &exec : nullptr);
    detail::copy_elements({exec.impl_handle(), exec_given}, detail::descriptor_of(to), detail::descriptor_of(from),
                          assign, MayStage, own);
  }
}

template <class Exec, class To>
void fill_view(const Exec& exec, bool exec_given, const To& to, const typename To::value_type& value) {
  using T = typename To::non_const_value_type;
  static_assert(!std::is_const_v<typename To::value_type>,
                "deep_copy: the destination's elements are const; fill a View of non-const elements");
  constexpr MemoryKind kind = kind_of<typename To::memory_space>;
  detail::fill_elements({exec.impl_handle(), exec_given}, detail::descriptor_of(to), __builtin_addressof(value),
                        detail::assignment<detail::copy_runs_on_gpu(kind, kind, Exec::impl_on_gpu), T, T>());
}

template <class Exec, class From>
void read_view(const Exec& exec, bool exec_given, typename From::non_const_value_type& to, const From& from) {
  static_assert(From::traits::rank == 0,
                "deep_copy: only a View of rank 0 can be copied into a scalar; take a subview");
  using T = typename From::non_const_value_type;
  ElementAction assign;
  if constexpr (detail::host_reaches(kind_of<typename From::memory_space>)) assign = detail::assignment<false, T, T>();
  const ByteCopy own = detail::own_copy<Kokkos::HostSpace, typename From::memory_space>(exec_given ? &exec : nullptr);
  detail::copy_elements({exec.impl_handle(), exec_given}, {__builtin_addressof(to), sizeof(T)},
                        detail::descriptor_of(from), assign,
                        /*may_stage=*/false, own);
  if constexpr (is_checked) checked::require_written(from.data(), sizeof(T));
}

}  // namespace granum::detail

namespace Kokkos {

// Copies the elements between Views of equal extents. It waits for all work first, and is done on return.
template <class TD, class... TP, class FD, class... FP>
  requires granum::detail::ViewPair<View<TD, TP...>, View<FD, FP...>>
void deep_copy(const View<TD, TP...>& to, const View<FD, FP...>& from) {
  granum::detail::copy_view<false>(typename ViewTraits<TD, TP...>::execution_space(), false, to, from);
}
// The same copy, in order with the other work of one instance. Fence that instance before using the result.
template <ExecutionSpace Exec, class TD, class... TP, class FD, class... FP>
  requires granum::detail::ViewPair<View<TD, TP...>, View<FD, FP...>>
void deep_copy(const Exec& exec, const View<TD, TP...>& to, const View<FD, FP...>& from) {
  granum::detail::copy_view<false>(exec, true, to, from);
}

// Sets every element to `value`.
template <class D, class... P>
void deep_copy(const View<D, P...>& to, typename ViewTraits<D, P...>::const_value_type& value) {
  granum::detail::fill_view(typename ViewTraits<D, P...>::execution_space(), false, to, value);
}
template <ExecutionSpace Exec, class D, class... P>
void deep_copy(const Exec& exec, const View<D, P...>& to, typename ViewTraits<D, P...>::const_value_type& value) {
  granum::detail::fill_view(exec, true, to, value);
}

// Reads a View of rank 0 into a scalar.
template <class D, class... P>
void deep_copy(typename ViewTraits<D, P...>::non_const_value_type& to, const View<D, P...>& from) {
  granum::detail::read_view(typename ViewTraits<D, P...>::execution_space(), false, to, from);
}
template <ExecutionSpace Exec, class D, class... P>
void deep_copy(const Exec& exec, typename ViewTraits<D, P...>::non_const_value_type& to, const View<D, P...>& from) {
  granum::detail::read_view(exec, true, to, from);
}

}  // namespace Kokkos

namespace granum {

// Like deep_copy, but between spaces that cannot reach each other it also copies any strides, layouts and convertible
// types. It does so through a staging buffer of bounded size.
template <class To, class From>
void copy(To&& to, const From& from) {
  if constexpr (detail::ViewPair<std::remove_cvref_t<To>, From>)
    detail::copy_view<true>(typename std::remove_cvref_t<To>::execution_space(), false, to, from);
  else
    Kokkos::deep_copy(to, from);
}
template <Kokkos::ExecutionSpace Exec, class To, class From>
void copy(const Exec& exec, To&& to, const From& from) {
  if constexpr (detail::ViewPair<std::remove_cvref_t<To>, From>)
    detail::copy_view<true>(exec, true, to, from);
  else
    Kokkos::deep_copy(exec, to, from);
}

}  // namespace granum

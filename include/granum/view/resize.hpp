// resize, which keeps the values, and realloc, which does not.
#pragma once

#include <granum/view/view.hpp>

namespace granum::detail {

// Whether `view` already has the shape that `layout` describes. A layout that the View's type does not allow is an
// error.
template <class V>
bool has_layout(const V& view, const auto& layout, int extents_given) {
  static_assert(std::is_empty_v<typename V::traits::impl_accessor>,
                "resize, realloc: the accessor's state would be lost; make a new View");
  detail::check_layout<typename V::dimension>(detail::label_of(view.impl_owner()), layout, extents_given);
  const typename V::impl_mapping wanted(layout);
  bool compares_strides = is_strided<typename V::array_layout>;
  if constexpr (requires { layout.stride != unspecified; } && !is_strided<typename V::array_layout>)
    compares_strides = layout.stride != unspecified;
  for (int r = 0; r != V::dimension::rank; ++r)
    if (wanted.extent(r) != view.extent(r) || (compares_strides && wanted.stride(r) != view.stride(r))) return false;
  return view.is_allocated() || view.span() == 0;
}

template <class Options>
constexpr void check_reallocation_options() {
  static_assert(!Options::has_label && !Options::has_memory_space,
                "resize, realloc: the View keeps its label and memory space; leave them out of view_alloc");
}

// How resize copies an element that it keeps: by assignment, or by construction where none is there to assign to.
template <bool OnGpu, class T, bool Initialized>
ElementAction keeping_action() {
  if constexpr (Initialized || std::is_trivially_copyable_v<T> || !std::is_copy_constructible_v<T>)
    return detail::assignment<OnGpu, T, T>();
  else
    return EngineOn<OnGpu>::template element_action<CopyConstructElement<OnGpu, T>>();
}

template <class Options, class V>
void resize_view(const Options& options, V& view, const auto& layout, int extents_given) {
  using T = typename V::non_const_value_type;
  detail::check_reallocation_options<Options>();
  static_assert(!std::is_const_v<typename V::value_type>,
                "resize: the View's elements are const; resize the View it came from");
  if (detail::has_layout(view, layout, extents_given)) return;

  // Elements that are copied as bytes need not be constructed first, so then only the new ones are.
  constexpr bool constructs_all = Options::initializes && !std::is_trivially_copyable_v<T>;
  constexpr auto flags =
      alloc::when(!constructs_all, alloc::uninitialized) | alloc::when(Options::initializes, alloc::overwritten) |
      alloc::when(Options::pads, alloc::padded) | alloc::when(Options::sequential, alloc::sequential);
  V resized(AllocationOptions<typename Options::execution_space, Absent, flags>{view.label(), options.exec}, layout);
  const ViewDescriptor to = detail::descriptor_of(resized);
  const ViewDescriptor from = detail::descriptor_of(view);
  if constexpr (Options::initializes && !constructs_all)
    detail::construct_outside(to, from, detail::lifetime_of<V>(options));
  const ElementAction keep = detail::keeping_action<constructs_on_gpu<V, Options>, T, Options::initializes>();
  detail::copy_common(detail::instance_choice_of<typename V::execution_space>(options), Options::sequential, to, from,
                      keep);
  view = static_cast<V&&>(resized);
}

template <class Options, class V>
void reset_elements(const Options& options, const V& view) {
  using T = typename V::value_type;
  const T value = T();
  detail::fill_elements(detail::instance_choice_of<typename V::execution_space>(options), detail::descriptor_of(view),
                        __builtin_addressof(value), detail::assignment<constructs_on_gpu<V, Options>, T, T>(),
                        Options::sequential);
}

template <class Options, class V>
void realloc_view(const Options& options, V& view, const auto& layout, int extents_given) {
  detail::check_reallocation_options<Options>();
  if (detail::has_layout(view, layout, extents_given)) {
    using T = typename V::value_type;
    // The allocation stays, so that copies of the View see the new elements.
    if constexpr (!Options::initializes)
      return;
    else if constexpr (std::is_trivially_destructible_v<T>)
      return detail::construct_all(detail::descriptor_of(view), detail::lifetime_of<V>(options));
    else if constexpr (std::is_copy_assignable_v<T>)
      return detail::reset_elements(options, view);
  }
  const auto named = detail::relabelled(options, view.label());
  // The old allocation is released first, so that the two never take memory at once.
  view = V();
  view = V(named, layout);
}

}  // namespace granum::detail

namespace Kokkos {

// Gives the View a new allocation, and keeps the elements whose indices both have. Its copies keep the old one.
// After the View come its new extents, or one layout.
template <granum::detail::LeadingOption Option, class D, class... P, class... Extents>
void resize(const Option& option, View<D, P...>& view, Extents... extents) {
  granum::detail::resize_view(granum::detail::as_options(option), view, view.impl_layout(extents...),
                              view.template impl_extent_count<Extents...>);
}
template <class D, class... P, class... Extents>
void resize(View<D, P...>& view, Extents... extents) {
  Kokkos::resize(granum::detail::AllocationOptions<>(), view, extents...);
}

// Like resize, but keeps no elements.
template <granum::detail::LeadingOption Option, class D, class... P, class... Extents>
void realloc(const Option& option, View<D, P...>& view, Extents... extents) {
  granum::detail::realloc_view(granum::detail::as_options(option), view, view.impl_layout(extents...),
                               view.template impl_extent_count<Extents...>);
}
template <class D, class... P, class... Extents>
void realloc(View<D, P...>& view, Extents... extents) {
  Kokkos::realloc(granum::detail::AllocationOptions<>(), view, extents...);
}

}  // namespace Kokkos

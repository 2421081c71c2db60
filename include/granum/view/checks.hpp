// Checks of a View's extents, and of each access to it.
#pragma once

#include <utility>

#include <granum/runtime/view_checks.hpp>

namespace granum::detail {

template <class S, class Layout>
void check_layout(std::string_view label, const Layout& layout, int extents_given) {
  std::size_t fixed[max_view_rank] = {};
  for (int r = 0; r != S::rank; ++r) fixed[r] = S::fixed(r);
  // An mdspan's mapping has checked its own extents.
  if constexpr (requires { layout.dimension; })
    detail::check_extents(label, S::rank, fixed, layout.dimension, extents_given);
}

#if defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) || defined(KOKKOS_ENABLE_CHECKED)
inline constexpr bool checks_bounds = true;
#else
inline constexpr bool checks_bounds = false;
#endif

// The hooks find a misaligned word, but a GPU also moves wider types, such as complex<double>, in one piece.
template <class ViewStorage>
KOKKOS_FORCEINLINE_FUNCTION bool has_bad_address(const ViewStorage& view) {
  constexpr std::size_t alignment = alignof(std::remove_pointer_t<decltype(view.data)>) >= 16 ? 16 : 1;
  return view.data == nullptr || reinterpret_cast<std::uintptr_t>(view.data) % alignment != 0;
}

template <class ViewStorage>
KOKKOS_FUNCTION void check_bounds(const ViewStorage& view, int count, const std::ptrdiff_t* index) {
  for (int r = 0; r < count; ++r) {
    if (static_cast<std::size_t>(index[r]) < view.map.extent(r)) continue;
#ifdef GRANUM_DEVICE_PASS
    detail::fail_anywhere(
        "View \"%s\": index %ld in dimension %d is outside its extent of %lu; check the loop's bounds", view.name(),
        index[r], r, view.map.extent(r));
#else
    std::size_t extent[max_view_rank] = {};
    for (int d = 0; d < count; ++d) extent[d] = view.map.extent(d);
    if constexpr (is_checked) return checked::report_index(view.data, count, index, extent);
    detail::fail_out_of_bounds(view.name(), count, index, extent);
#endif
  }
  if constexpr (is_checked)
    if (detail::has_bad_address(view)) checked::report_address(view.data);
  if (view.data == nullptr)
    detail::fail_anywhere("View \"%s\" has no memory; allocate it, or ask for more scratch with set_scratch_size",
                          view.name());
}

template <class ViewStorage, class... Index>
KOKKOS_FORCEINLINE_FUNCTION auto* address_of(const ViewStorage& view, Index... index) {
  return view.data + view.map.offset(std::make_integer_sequence<int, sizeof...(Index)>(), index...);
}

// Returns the address of an element, after whichever checks this build makes.
template <MemoryKind Kind, class ViewStorage, class... Index>
KOKKOS_FORCEINLINE_FUNCTION auto* checked_address_of(const ViewStorage& view, Index... index) {
#if defined(KOKKOS_ENABLE_CHECKED)
  if (!(checked::in_kernel() ? gpu_reaches(Kind) : host_reaches(Kind)))
    checked::report_wrong_side(detail::address_of(view, index...));
#elif defined(GRANUM_DEVICE_PASS)
  if constexpr (!gpu_reaches(Kind))
    fail_anywhere("a GPU kernel reads or writes host View \"%s\"; deep_copy it to the device first", view.name());
#else
  if constexpr (!host_reaches(Kind))
    fail("the host reads or writes device View \"%s\"; use create_mirror_view and deep_copy", view.name());
#endif
  if constexpr (checks_bounds) {
    const std::ptrdiff_t all[] = {index..., 0};
    detail::check_bounds(view, sizeof...(Index), all);
  }
  return detail::address_of(view, index...);
}

#ifdef KOKKOS_ENABLE_CHECKED
template <MemoryKind Kind, class ViewStorage, class... Index>
[[gnu::noinline]] auto* instrumented_address_of(const ViewStorage& view, Index... index) {
  return detail::checked_address_of<Kind>(view, index...);
}

// Does the checks of checked_address_of in a few instructions that the Checked back end does not instrument, because
// reads of the View's own fields would outnumber those of its elements. Anything doubtful takes the instrumented path.
template <MemoryKind Kind, class ViewStorage, class... Index>
GRANUM_UNWATCHED auto* quickly_checked_address_of(const ViewStorage& view, Index... index) {
  [[maybe_unused]] int r = 0;
  // A View that is not part of the kernel's own data may lie in host memory, as one reached through `this` does.
  if ((checked::in_kernel() ? gpu_reaches(Kind) && checked::context.own.holds(&view) : host_reaches(Kind)) &&
      !detail::has_bad_address(view) && ((static_cast<std::size_t>(index) < view.map.extent(r++)) && ...))
    return detail::address_of(view, index...);
  return detail::instrumented_address_of<Kind>(view, index...);
}
#endif

}  // namespace granum::detail

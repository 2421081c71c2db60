// Checks of a View's extents and indices.
#pragma once

#include <granum/runtime/view_checks.hpp>

namespace granum::detail {

template <class S, class Layout>
void check_layout(std::string_view label, const Layout& layout, int extents_given) {
  std::size_t fixed[max_view_rank] = {};
  for (int r = 0; r != S::rank; ++r) fixed[r] = S::fixed(r);
  check_extents(label, S::rank, fixed, layout.dimension, extents_given);
}

template <class ViewStorage>
KOKKOS_FUNCTION void check_bounds(const ViewStorage& view, int count, const std::ptrdiff_t* index) {
  for (int r = 0; r < count; ++r) {
    if (static_cast<std::size_t>(index[r]) < view.map.extent(r)) continue;
#ifdef GRANUM_DEVICE_PASS
    fail_anywhere("View \"%s\": index %ld in dimension %d is outside its extent of %lu; check the loop's bounds",
                  view.name(), index[r], r, view.map.extent(r));
#else
    std::size_t extent[max_view_rank];
    for (int d = 0; d < count; ++d) extent[d] = view.map.extent(d);
    fail_out_of_bounds(view.name(), count, index, extent);
#endif
  }
  if (view.data == nullptr)
    fail_anywhere("View \"%s\" has no memory; allocate it, or ask for more scratch with set_scratch_size", view.name());
}

}  // namespace granum::detail

// The temporary array of a sort or another algorithm.
#pragma once

#include <granum/view/view.hpp>

namespace granum::detail {

// Room for `count` elements, ordered on `exec`. Elements that are only ever assigned bytes are not constructed.
template <class T, class Exec>
auto spare_array(const Exec& exec, const char* label, std::size_t count) {
  return Kokkos::View<T*, typename Exec::memory_space>(
      Options<Exec, Absent, !std::is_trivially_copyable_v<T>, false, false, false, true>{label, exec}, count);
}

}  // namespace granum::detail

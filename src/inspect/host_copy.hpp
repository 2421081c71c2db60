// Brings a part of a View to the host.
#pragma once

#include <granum/runtime/copy.hpp>

namespace granum::detail {

inline std::size_t count_elements(const ViewDescriptor& view) {
  std::size_t count = 1;
  for (int r = 0; r < view.rank; ++r) count *= view.extent[r];
  return count;
}

// Describes host memory that holds the extents of `view` with no gaps, and with the last index fastest.
inline ViewDescriptor packed_on_host(const ViewDescriptor& view, char* data) {
  ViewDescriptor packed{data, view.element_bytes, MemoryKind::host, nullptr, view.rank};
  std::size_t stride = 1;
  for (int r = view.rank - 1; r >= 0; stride *= view.extent[r--]) {
    packed.extent[r] = view.extent[r];
    packed.stride[r] = stride;
  }
  return packed;
}

}  // namespace granum::detail

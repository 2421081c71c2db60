// The layouts: how a View's indices map to memory.
#pragma once

#include <cstddef>

#include <granum/base/macros.hpp>

namespace Kokkos {

enum { ARRAY_LAYOUT_MAX_RANK = 8 };

enum class Iterate { Default, Left, Right };

}  // namespace Kokkos

namespace granum::detail {

inline constexpr std::size_t unspecified = KOKKOS_INVALID_INDEX;

namespace adl_barrier {

// What LayoutLeft and LayoutRight share.
template <class Self>
struct DenseLayout {
  using array_layout = Self;
  static constexpr bool is_extent_constructible = true;

  std::size_t dimension[Kokkos::ARRAY_LAYOUT_MAX_RANK];
  // The padded length of the contiguous dimension.
  std::size_t stride = unspecified;

  KOKKOS_FUNCTION explicit constexpr DenseLayout(std::size_t n0 = unspecified, std::size_t n1 = unspecified,
                                                 std::size_t n2 = unspecified, std::size_t n3 = unspecified,
                                                 std::size_t n4 = unspecified, std::size_t n5 = unspecified,
                                                 std::size_t n6 = unspecified, std::size_t n7 = unspecified)
      : dimension{n0, n1, n2, n3, n4, n5, n6, n7} {}

  KOKKOS_FUNCTION friend constexpr bool operator==(const Self& a, const Self& b) {
    for (int r = 0; r < Kokkos::ARRAY_LAYOUT_MAX_RANK; ++r)
      if (a.dimension[r] != b.dimension[r]) return false;
    return true;
  }
};

}  // namespace adl_barrier

}  // namespace granum::detail

namespace Kokkos {

// The first index is contiguous, as in Fortran. It is the default on a GPU.
struct LayoutLeft : granum::detail::DenseLayout<LayoutLeft> {
  using DenseLayout::DenseLayout;
};

// The last index is contiguous, as in C. It is the default on the host.
struct LayoutRight : granum::detail::DenseLayout<LayoutRight> {
  using DenseLayout::DenseLayout;
};

// Each dimension has a stride of its own, as in many subviews.
struct LayoutStride {
  using array_layout = LayoutStride;
  static constexpr bool is_extent_constructible = false;

  std::size_t dimension[ARRAY_LAYOUT_MAX_RANK];
  std::size_t stride[ARRAY_LAYOUT_MAX_RANK];

  // An extent and then its stride, for each dimension.
  KOKKOS_FUNCTION explicit constexpr LayoutStride(std::size_t n0 = KOKKOS_INVALID_INDEX, std::size_t s0 = 0,
                                                  std::size_t n1 = KOKKOS_INVALID_INDEX, std::size_t s1 = 0,
                                                  std::size_t n2 = KOKKOS_INVALID_INDEX, std::size_t s2 = 0,
                                                  std::size_t n3 = KOKKOS_INVALID_INDEX, std::size_t s3 = 0,
                                                  std::size_t n4 = KOKKOS_INVALID_INDEX, std::size_t s4 = 0,
                                                  std::size_t n5 = KOKKOS_INVALID_INDEX, std::size_t s5 = 0,
                                                  std::size_t n6 = KOKKOS_INVALID_INDEX, std::size_t s6 = 0,
                                                  std::size_t n7 = KOKKOS_INVALID_INDEX, std::size_t s7 = 0)
      : dimension{n0, n1, n2, n3, n4, n5, n6, n7}, stride{s0, s1, s2, s3, s4, s5, s6, s7} {}

  // A layout without gaps in which dimension order[0] is the fastest, order[1] the next, and so on.
  template <class Order, class Extent>
  KOKKOS_FUNCTION static LayoutStride order_dimensions(int rank, const Order* order, const Extent* extents) {
    LayoutStride layout;
    std::size_t step = 1;
    for (int r = 0; r < rank; ++r) {
      layout.dimension[r] = static_cast<std::size_t>(extents[r]);
      layout.stride[order[r]] = step;
      step *= static_cast<std::size_t>(extents[order[r]]);
    }
    return layout;
  }

  KOKKOS_FUNCTION friend constexpr bool operator==(const LayoutStride& a, const LayoutStride& b) {
    for (int r = 0; r < ARRAY_LAYOUT_MAX_RANK; ++r)
      if (a.dimension[r] != b.dimension[r] || a.stride[r] != b.stride[r]) return false;
    return true;
  }
};

}  // namespace Kokkos

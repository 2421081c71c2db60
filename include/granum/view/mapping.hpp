// From indices to an offset. A View takes all of that from its Mapping, so a new layout is one specialization.
#pragma once

#include <utility>

#include <granum/view/traits.hpp>

namespace granum::detail {

template <class Layout>
inline constexpr bool is_strided = std::is_same_v<Layout, Kokkos::LayoutStride>;
template <class Layout>
inline constexpr bool is_built_in =
    is_strided<Layout> || std::is_same_v<Layout, Kokkos::LayoutLeft> || std::is_same_v<Layout, Kokkos::LayoutRight>;

// Whether `held` puts the elements of `other` where they are.
template <class Held, class Other>
KOKKOS_FUNCTION constexpr bool has_strides_of(const Held& held, const Other& other, int rank) {
  bool same = true;
  for (int r = 0; r != rank; ++r) same &= other.extent(r) <= 1 || other.stride(r) == held.stride(r);
  return same || other.size() == 0;
}

// LayoutLeft, LayoutRight and LayoutStride. It stores every stride that is not known to be 1, so that an offset is a
// sum of independent products, each in 64 bits.
template <class Layout, class S>
class Mapping {
  static constexpr int rank = S::rank;
  static constexpr bool left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  static constexpr bool right = std::is_same_v<Layout, Kokkos::LayoutRight>;

  // The dimension whose stride is 1.
  static constexpr int unit = left ? 0 : right ? rank - 1 : -1;
  static constexpr int stored = S::rank_dynamic + (unit < 0 || rank == 0 ? rank : rank - 1);

  // The dimension that is `n`th fastest.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int nth(int n) { return right ? rank - 1 - n : n; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int stride_slot(int r) { return S::rank_dynamic + r - (left ? 1 : 0); }

 public:
  KOKKOS_FUNCTION constexpr Mapping() {
    if constexpr (!is_strided<Layout>) pack(extent(unit));
  }

  KOKKOS_FUNCTION constexpr explicit Mapping(const Layout& layout) {
    for (int r = 0; r != S::rank_dynamic; ++r)
      numbers_[r] = layout.dimension[r] == unspecified ? 0 : layout.dimension[r];
    if constexpr (is_strided<Layout>)
      for (int r = 0; r != rank; ++r) numbers_[stride_slot(r)] = layout.stride[r];
    else
      pack(layout.stride == unspecified || layout.stride < extent(unit) ? extent(unit) : layout.stride);
  }

  // From anything with extent(r) and stride(r) that this layout can hold.
  template <class Other>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Mapping like(const Other& other) {
    Mapping result;
    for (int r = 0; r != S::rank_dynamic; ++r) result.numbers_[r] = other.extent(r);
    for (int slot = S::rank_dynamic; slot != stored; ++slot)
      result.numbers_[slot] = other.stride(slot - stride_slot(0));
    return result;
  }

  // Whether this layout can describe the elements of `other`.
  template <class Other>
  KOKKOS_FUNCTION static constexpr bool can_hold(const Other& other) {
    return is_strided<Layout> || has_strides_of(Mapping(like(other).layout()), other, rank);
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr std::size_t extent(int r) const {
    return r >= 0 && r < S::rank_dynamic ? numbers_[r] : r < 0 ? 1 : S::fixed(r);
  }

  // Without a branch: nvcc does not unroll a loop that branches on `r == unit`, and moves the View to local memory.
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::size_t stride(int r) const {
    const std::size_t number = numbers_[r < rank && r != unit ? stride_slot(r) : 0];
    return r >= rank ? 0 : r == unit ? 1 : number;
  }

  KOKKOS_FUNCTION constexpr std::size_t size() const {
    std::size_t product = 1;
    for (int r = 0; r != rank; ++r) product *= extent(r);
    return product;
  }

  KOKKOS_FUNCTION constexpr std::size_t span() const {
    std::size_t last = 0;
    for (int r = 0; r != rank; ++r) {
      if (extent(r) == 0) return 0;
      last += (extent(r) - 1) * stride(r);
    }
    return last + 1;
  }

  KOKKOS_FUNCTION constexpr Layout layout() const {
    Layout result;
    for (int r = 0; r != rank; ++r) result.dimension[r] = extent(r);
    if constexpr (is_strided<Layout>)
      for (int r = 0; r != rank; ++r) result.stride[r] = stride(r);
    else if (rank > 1)
      result.stride = stride(nth(1));
    return result;
  }

  // Lengthens the contiguous dimension to a multiple of `elements`, unless it is so short that most would be padding.
  void pad_to(std::size_t elements) {
    if constexpr (!is_strided<Layout>)
      if (extent(unit) > 4 * elements) pack((extent(unit) + elements - 1) / elements * elements);
  }

  template <int... R, class... Index>
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::ptrdiff_t offset(std::integer_sequence<int, R...>, Index... index) const {
    return (0 + ... +
            (R == unit ? index : index * static_cast<std::ptrdiff_t>(numbers_[R == unit ? 0 : stride_slot(R)])));
  }

 private:
  // Sets the strides for a contiguous dimension of the given padded length.
  KOKKOS_FUNCTION constexpr void pack(std::size_t step) {
    for (int n = 1; n < rank; ++n) {
      numbers_[stride_slot(nth(n))] = step;
      step *= extent(nth(n));
    }
  }

  // The run-time extents, then the strides.
  std::size_t numbers_[stored > 0 ? stored : 1] = {};
};

}  // namespace granum::detail

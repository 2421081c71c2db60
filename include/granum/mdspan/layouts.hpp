// The layouts of an mdspan: left and right, with or without padding, and strided.
#pragma once

#include <array>

#include <granum/mdspan/extents.hpp>

namespace granum::detail {

template <class M, class Extents>
concept StridedMappingFor =
    M::is_always_strided() && M::is_always_unique() && std::is_constructible_v<Extents, typename M::extents_type> &&
    std::is_same_v<M, typename M::layout_type::template mapping<typename M::extents_type>>;

template <class M>
KOKKOS_FUNCTION constexpr typename M::index_type span_of(const M& mapping) {
  typename M::index_type last = 0;
  for (std::size_t r = 0; r != M::extents_type::rank(); ++r) {
    if (mapping.extents().extent(r) == 0) return 0;
    last += (mapping.extents().extent(r) - 1) * mapping.stride(r);
  }
  return last + 1;
}

template <class M>
constexpr auto strides_of(const M& mapping) {
  std::array<typename M::index_type, M::extents_type::rank()> strides{};
  for (std::size_t r = 0; r != strides.size(); ++r) strides[r] = mapping.stride(r);
  return strides;
}

// Whether two mappings have the same extents and strides. Unless `exactly` is set, it ignores the strides that affect
// no element: that of an extent of 1, and all those of an empty mapping.
template <class A, class B>
KOKKOS_FUNCTION constexpr bool same_mapping(const A& a, const B& b, bool exactly = true) {
  bool same = a.extents() == b.extents();
  for (std::size_t r = 0; same && r != A::extents_type::rank(); ++r)
    if (exactly || (a.extents().extent(r) > 1 && a.extents().impl_size() != 0))
      same = std::size_t(a.stride(r)) == std::size_t(b.stride(r));
  return same;
}

namespace adl_barrier {

// What the mappings of all the standard layouts have in common.
template <class Extents>
class MappingBase {
 public:
  using extents_type = Extents;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = std::size_t;

  constexpr MappingBase() = default;
  KOKKOS_FUNCTION constexpr explicit MappingBase(const Extents& extents) : extents_(extents) {}

  KOKKOS_FUNCTION constexpr const Extents& extents() const noexcept { return extents_; }
  KOKKOS_FUNCTION static constexpr bool is_always_unique() noexcept { return true; }
  KOKKOS_FUNCTION static constexpr bool is_always_strided() noexcept { return true; }
  KOKKOS_FUNCTION static constexpr bool is_unique() noexcept { return true; }
  KOKKOS_FUNCTION static constexpr bool is_strided() noexcept { return true; }

 private:
  GRANUM_NO_UNIQUE_ADDRESS Extents extents_;
};

template <class M, bool Left>
concept DenseInOrder = M::layout_type::impl_left == Left;
template <class M>
concept Dense = DenseInOrder<M, true> || DenseInOrder<M, false>;

// The left and right layouts. `Left` says that the first dimension is the contiguous one, and not the last. Unless
// `Padding` is 0, the length of that dimension in memory is rounded up to a multiple of it.
template <class Layout, bool Left, std::size_t Padding>
struct DenseOrder {
  static constexpr bool impl_left = Left;

  template <class Extents>
  class mapping : public MappingBase<Extents> {
    using Index = typename Extents::index_type;
    static constexpr std::size_t rank = Extents::rank();
    static constexpr bool padded = Padding != 0 && rank > 1;
    // The dimension with the `n`-th smallest stride, counting from 0.
    KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t nth_fastest(std::size_t n) {
      return Left ? n : rank - 1 - n;
    }

   public:
    using layout_type = Layout;
    static constexpr std::size_t padding_value = Padding;

    KOKKOS_FUNCTION constexpr mapping() : mapping(Extents()) {}
    KOKKOS_FUNCTION constexpr mapping(const Extents& extents)
        : mapping(extents, Padding == Kokkos::dynamic_extent ? 0 : Padding) {}
    KOKKOS_FUNCTION constexpr mapping(const Extents& extents, [[maybe_unused]] std::size_t padding)
        : MappingBase<Extents>(extents) {
      if constexpr (padded) {
        const auto length = static_cast<std::size_t>(extents.extent(nth_fastest(0)));
        length_ = static_cast<Index>(padding == 0 ? length : (length + padding - 1) / padding * padding);
      }
    }
    template <StridedMappingFor<Extents> M>
      requires(rank <= 1 || !DenseInOrder<M, !Left>)
    KOKKOS_FUNCTION constexpr explicit(!std::is_convertible_v<typename M::extents_type, Extents> ||
                                       (rank > 0 && !Dense<M>)) mapping(const M& other)
        : mapping(Extents(other.extents())) {
      if constexpr (padded && Padding == Kokkos::dynamic_extent)
        length_ = static_cast<Index>(other.stride(nth_fastest(1)));
      if (!detail::same_mapping(*this, other, false))
        fail_anywhere("mdspan: the strides do not fit the layout that it is converted to; use %s", "layout_stride");
    }

    template <class... I>
      requires(sizeof...(I) == rank)
    KOKKOS_FORCEINLINE_FUNCTION constexpr Index operator()(I... indices) const noexcept {
      const Index index[] = {static_cast<Index>(indices)..., 0};
      Index offset = 0;
      for (std::size_t n = rank; n-- != 0;) offset = offset * length(n) + index[nth_fastest(n)];
      return offset;
    }
    KOKKOS_FUNCTION constexpr Index stride(std::size_t r) const noexcept {
      Index product = 1;
      for (std::size_t n = 0; n != nth_fastest(r); ++n) product *= length(n);
      return product;
    }
    constexpr auto strides() const noexcept { return detail::strides_of(*this); }
    KOKKOS_FUNCTION constexpr Index required_span_size() const noexcept { return detail::span_of(*this); }
    KOKKOS_FUNCTION static constexpr bool is_always_exhaustive() noexcept { return !padded; }
    KOKKOS_FUNCTION constexpr bool is_exhaustive() const noexcept {
      return !padded || length(0) == this->extents().extent(nth_fastest(0));
    }

    template <class M>
      requires(Dense<M> && M::extents_type::rank() == rank)
    KOKKOS_FUNCTION constexpr bool operator==(const M& other) const noexcept {
      return detail::same_mapping(*this, other);
    }

   private:
    // The extent of dimension nth_fastest(n), including any padding.
    KOKKOS_FORCEINLINE_FUNCTION constexpr Index length(std::size_t n) const {
      if constexpr (padded)
        if (n == 0) return length_;
      return this->extents().extent(nth_fastest(n));
    }

    GRANUM_NO_UNIQUE_ADDRESS std::conditional_t<padded, Index, NoNumbers> length_ = {};
  };
};

}  // namespace adl_barrier

}  // namespace granum::detail

namespace Kokkos {

// These are classes and not aliases, because programs print their names and match them as templates.
struct layout_left : granum::detail::DenseOrder<layout_left, true, 0> {};
struct layout_right : granum::detail::DenseOrder<layout_right, false, 0> {};
template <std::size_t Padding = dynamic_extent>
struct layout_left_padded : granum::detail::DenseOrder<layout_left_padded<Padding>, true, Padding> {};
template <std::size_t Padding = dynamic_extent>
struct layout_right_padded : granum::detail::DenseOrder<layout_right_padded<Padding>, false, Padding> {};

namespace Experimental {
using Kokkos::layout_left_padded;
using Kokkos::layout_right_padded;
}  // namespace Experimental

struct layout_stride {
  template <class Extents>
  class mapping : public granum::detail::MappingBase<Extents> {
    using Index = typename Extents::index_type;
    static constexpr std::size_t rank = Extents::rank();

   public:
    using layout_type = layout_stride;

    KOKKOS_FUNCTION constexpr mapping() : mapping(layout_right::mapping<Extents>()) {}
    KOKKOS_FUNCTION constexpr mapping(const Extents& extents, const granum::detail::Numbers<Index, rank>& strides)
        : granum::detail::MappingBase<Extents>(extents), strides_(strides) {}
    template <granum::detail::ListOf<rank> List>
    KOKKOS_FUNCTION constexpr mapping(const Extents& extents, const List& strides)
        : mapping(extents, granum::detail::numbers_of<Index>(strides)) {}
    template <granum::detail::StridedMappingFor<Extents> M>
    KOKKOS_FUNCTION constexpr explicit(!std::is_convertible_v<typename M::extents_type, Extents>)
        mapping(const M& other)
        : granum::detail::MappingBase<Extents>(Extents(other.extents())) {
      for (std::size_t r = 0; r != rank; ++r) strides_.at[r] = static_cast<Index>(other.stride(r));
    }

    template <class... I>
      requires(sizeof...(I) == rank)
    KOKKOS_FORCEINLINE_FUNCTION constexpr Index operator()(I... indices) const noexcept {
      [[maybe_unused]] std::size_t r = 0;
      Index offset = 0;
      ((offset += static_cast<Index>(indices) * strides_.at[r++]), ...);
      return offset;
    }
    KOKKOS_FUNCTION constexpr Index stride(std::size_t r) const noexcept { return strides_.at[r]; }
    constexpr auto strides() const noexcept { return granum::detail::strides_of(*this); }
    KOKKOS_FUNCTION constexpr Index required_span_size() const noexcept { return granum::detail::span_of(*this); }
    KOKKOS_FUNCTION static constexpr bool is_always_exhaustive() noexcept { return false; }
    KOKKOS_FUNCTION constexpr bool is_exhaustive() const noexcept {
      return std::size_t(required_span_size()) == this->extents().impl_size();
    }

    template <class M>
      requires(M::is_always_strided() && M::extents_type::rank() == rank)
    KOKKOS_FUNCTION constexpr bool operator==(const M& other) const noexcept {
      return granum::detail::same_mapping(*this, other);
    }

   private:
    granum::detail::Numbers<Index, rank> strides_;
  };
};

}  // namespace Kokkos

// DynRankView: a View whose rank, up to 7, is chosen at run time. It wraps a View of rank 7 whose unused extents are 1.
#pragma once

#include <granum/containers/dyn_rank_shape.hpp>
#include <granum/containers/view_wrapper_overloads.hpp>

namespace Kokkos {

// A View whose rank, up to 7, is the number of extents that its constructor gets.
template <class DataType, class... Properties>
class DynRankView : public granum::detail::ViewWrapperBase<DynRankView<DataType, Properties...>,
                                                           View<DataType*******, Properties...>> {
  using Base = granum::detail::ViewWrapperBase<DynRankView, View<DataType*******, Properties...>>;
  static constexpr int max_rank = granum::detail::max_dynamic_rank;
  static_assert(!std::is_pointer_v<DataType> && !std::is_array_v<DataType>,
                "DynRankView: give the element type alone; the number of extents sets the rank");

 public:
  using view_type = View<DataType*******, Properties...>;
  using typename Base::array_layout;
  using typename Base::device_type;
  using typename Base::memory_traits;
  using typename Base::pointer_type;
  using typename Base::reference_type;

  using data_type = DataType;
  using const_data_type = const DataType;
  using non_const_data_type = std::remove_const_t<DataType>;
  using scalar_array_type = data_type;
  using const_scalar_array_type = const_data_type;
  using non_const_scalar_array_type = non_const_data_type;
  using index_type = std::size_t;
  using rank_type = std::size_t;
  using data_handle_type = pointer_type;
  using mapping_type = typename view_type::mapping_type;
  using accessor_type = typename view_type::accessor_type;
  using drvtraits = ViewTraits<DataType, Properties...>;

  using type = DynRankView<data_type, array_layout, device_type, memory_traits>;
  using array_type = type;
  using const_type = DynRankView<const_data_type, array_layout, device_type, memory_traits>;
  using non_const_type = DynRankView<non_const_data_type, array_layout, device_type, memory_traits>;
  using host_mirror_type =
      DynRankView<non_const_data_type, array_layout, typename view_type::host_mirror_type::device_type>;
  using HostMirror = host_mirror_type;
  static constexpr bool impl_reallocates = true;

  DynRankView() = default;

  // Allocates the elements. The label or options are followed by the extents, or by one layout.
  template <class Label, class... Extents>
    requires(granum::detail::LabelArgument<std::remove_cvref_t<Label>> &&
             !granum::detail::PointerArgument<Label, pointer_type>)
  explicit DynRankView(Label&& name, Extents... extents) : DynRankView(Kokkos::view_alloc(name), extents...) {}
  template <granum::detail::OptionsArgument Options, class... Extents>
  explicit DynRankView(const Options& options, Extents... extents) {
    const Shape shape(extents...);
    shape.check(options.label);
    adopt(view_type(options, shape.layout), shape);
  }

  // Wraps a pointer, or takes scratch memory.
  template <granum::detail::PointerArgument<pointer_type> Pointer, class... Extents>
  KOKKOS_FUNCTION explicit DynRankView(Pointer&& pointer, Extents... extents) {
    wrap(static_cast<pointer_type>(pointer), Shape(extents...));
  }
  template <class T, class... Extents>
  KOKKOS_FUNCTION explicit DynRankView(const granum::detail::Wrapped<T>& wrapped, Extents... extents) {
    wrap(wrapped, Shape(extents...));
  }
  template <class Exec, class... Extents>
  KOKKOS_FUNCTION explicit DynRankView(const ScratchMemorySpace<Exec>& scratch, Extents... extents) {
    wrap(scratch, Shape(extents...));
  }

  template <class D, class... P>
    requires std::is_convertible_v<View<D*******, P...>, view_type>
  KOKKOS_FUNCTION DynRankView(const DynRankView<D, P...>& other) : DynRankView(other.impl_view(), other.rank()) {}
  template <class D, class... P>
    requires(ViewTraits<D, P...>::rank <= max_rank &&
             std::is_convertible_v<
                 View<D, P...>,
                 View<granum::detail::DataTypeOf<DataType, typename ViewTraits<D, P...>::dimension>, Properties...>>)
  KOKKOS_FUNCTION DynRankView(const View<D, P...>& other) : DynRankView(other, ViewTraits<D, P...>::rank) {}

  // Views the first `used` dimensions of `other`.
  template <class D, class... P>
  KOKKOS_FUNCTION DynRankView(const View<D, P...>& other, std::size_t used) : rank_(static_cast<unsigned>(used)) {
    using granum::detail::with_dimensions;
    using Other = View<D, P...>;
    using Strided = View<typename Other::value_type*******, LayoutStride, typename Other::device_type>;
    if (used > max_rank || used > Other::traits::rank)
      granum::detail::fail_anywhere("DynRankView: \"%s\" cannot have rank %lu; give at most %d", other.impl_name(),
                                    used,
                                    Other::traits::rank < max_rank ? static_cast<int>(Other::traits::rank) : max_rank);
    const int count = static_cast<int>(used);
    // Converting a strided View checks that the strides fit our layout. For that check, LayoutRight needs the
    // contiguous dimension to be the last of the seven.
    const int at = is_layout_right ? max_rank - count : 0;
    if (count == 0 && other.empty())
      view_ = view_type();
    else if constexpr (std::is_same_v<typename Other::array_layout, array_layout> &&
                       std::is_convertible_v<Strided, view_type>)
      view_ = granum::detail::with_dimensions<view_type>(other, 0, count);
    else
      view_ = granum::detail::with_dimensions<view_type>(
          view_type(granum::detail::with_dimensions<Strided>(other, 0, count, at)), at, count);
  }

  // Makes a subview of `parent`.
  template <class D, class... P, class First, class... Rest>
  KOKKOS_FUNCTION DynRankView(const DynRankView<D, P...>& parent, First first, Rest... rest)
      : DynRankView(parent.impl_subview(first, rest...)) {}

  // Indices past the rank must be 0.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type operator()(Index... index) const {
    constexpr int count = sizeof...(Index);
    constexpr bool valid = count <= max_rank && (granum::detail::IndexArgument<Index> && ...);
    static_assert(valid, "DynRankView: give one integer index for each dimension, and at most seven");
    if constexpr (granum::detail::checks_bounds)
      if (static_cast<int>(rank_) > count)
        granum::detail::fail_anywhere(
            "DynRankView \"%s\" has rank %u but was given %d indices; give one for each "
            "dimension",
            view_.impl_name(), rank_, count);
    // In LayoutRight the last index given either has stride 1 or is 0. Passing it as the seventh index saves a
    // multiplication.
    constexpr int leading = is_layout_right && count > 0 && !granum::detail::checks_bounds ? count - 1 : count;
    const std::ptrdiff_t all[] = {static_cast<std::ptrdiff_t>(index)..., 0};
    return element<leading>(all, std::make_integer_sequence<int, max_rank - 1>());
  }
  // Like operator(), but indices that are left out are 0.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type access(Index... index) const {
    return view_.access(index...);
  }
  // If the rank is above 1, the index is an offset into the span.
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type operator[](Index index) const {
    if (rank_ <= 1 || (!granum::detail::is_strided<array_layout> && !granum::detail::checks_bounds))
      return (*this)(index);
    return View<DataType*, LayoutRight, device_type, memory_traits>(view_.data(), view_.span())(index);
  }

  KOKKOS_FUNCTION constexpr unsigned rank() const { return rank_; }
  KOKKOS_FUNCTION constexpr auto mapping() const { return view_.mapping(); }
  KOKKOS_FUNCTION constexpr accessor_type accessor() const { return view_.accessor(); }

  KOKKOS_FUNCTION constexpr array_layout layout() const {
    array_layout result = view_.layout();
    const int count = static_cast<int>(rank_);
    for (int r = count; r != max_rank; ++r) {
      result.dimension[r] = granum::detail::unspecified;
      if constexpr (granum::detail::is_strided<array_layout>) result.stride[r] = 0;
    }
    if constexpr (is_layout_right) result.stride = count > 1 ? view_.stride(count - 2) : granum::detail::unspecified;
    return result;
  }

  template <class... Extents>
  KOKKOS_FUNCTION static constexpr std::size_t required_allocation_size(Extents... extents) {
    return view_type::required_allocation_size(Shape(extents...).layout);
  }
  template <class... Extents>
  KOKKOS_FUNCTION static constexpr std::size_t shmem_size(Extents... extents) {
    return view_type::shmem_size(Shape(extents...).layout);
  }

  KOKKOS_FUNCTION const view_type& ConstDownCast() const { return view_; }
  KOKKOS_FUNCTION view_type& DownCast() { return view_; }

  KOKKOS_FORCEINLINE_FUNCTION constexpr const view_type& impl_view() const { return view_; }

  template <class D, class... P>
  auto impl_wrap_mirror(const View<D, P...>& mirror) const {
    return DynRankView<typename View<D, P...>::value_type, P...>(mirror, rank_);
  }

  // Missing slices are filled in with 0, and slices past the rank add no dimension.
  template <class... Slices>
  KOKKOS_FUNCTION auto impl_subview(const Slices&... slices) const {
    static_assert(sizeof...(Slices) <= max_rank, "subview: a DynRankView takes at most seven slices");
    if constexpr (sizeof...(Slices) < max_rank) {
      if (sizeof...(Slices) < rank_)
        granum::detail::fail_anywhere(
            "subview: \"%s\" has rank %u but was given %lu slices; give one for each "
            "dimension",
            view_.impl_name(), rank_, sizeof...(Slices));
      return impl_subview(slices..., 0);
    } else {
      unsigned position = 0;
      unsigned kept = 0;
      ((kept += position++ < rank_ && !granum::detail::IndexArgument<Slices> ? 1 : 0), ...);
      return DynRankView<DataType, LayoutStride, device_type,
                         MemoryTraits<memory_traits::impl_value & ~unsigned{Aligned}>>(
          Kokkos::subview(view_, slices...), kept);
    }
  }

  // The rank may change too. If it does, resize keeps the elements whose indices in the added or removed dimensions are
  // 0.
  template <bool Keeps, class Options, class... Extents>
  void impl_reallocate(const Options& options, Extents... extents) {
    Shape shape(extents...);
    shape.check(view_.impl_name());
    if (shape.first != 0) shape = Shape(unpadded(view_type::impl_layout(extents...)));
    if constexpr (Keeps)
      Kokkos::resize(options, view_, shape.layout);
    else
      Kokkos::realloc(options, view_, shape.layout);
    rank_ = shape.rank;
  }

  template <class To, class From, class... Exec>
  static void impl_copy(To& to, const From& from, const Exec&... exec) {
    using granum::detail::ViewOrContainer;
    if constexpr (ViewOrContainer<To> && ViewOrContainer<From>) {
      Kokkos::deep_copy(exec..., as_rank_seven(to), as_rank_seven(from));
    } else if constexpr (ViewOrContainer<To>) {
      Kokkos::deep_copy(exec..., to.impl_view(), from);
    } else {
      if (from.rank() != 0 || !from.is_allocated())
        granum::detail::raise("deep_copy: \"%s\" has rank %u and %zu elements, so it is no scalar; take a subview",
                              from.label().c_str(), from.rank(), from.size());
      Kokkos::deep_copy(exec..., to, Kokkos::subview(from.impl_view(), 0, 0, 0, 0, 0, 0, 0));
    }
  }

 private:
  static constexpr bool is_layout_right = std::is_same_v<array_layout, LayoutRight>;

  using Shape = granum::detail::DynRankShape<view_type>;

  static array_layout unpadded(array_layout padded) {
    if constexpr (is_layout_right) padded.stride = granum::detail::unspecified;
    return padded;
  }

  // Takes a View that was made with `shape.layout`, and moves the caller's dimensions to the front.
  KOKKOS_FUNCTION void adopt(const view_type& whole, const Shape& shape) {
    view_ = granum::detail::with_dimensions<view_type>(whole, shape.first, shape.rank);
    rank_ = shape.rank;
  }
  template <class Memory>
  KOKKOS_FUNCTION void wrap(const Memory& memory, const Shape& shape) {
    adopt(view_type(memory, shape.layout), shape);
  }

  template <class V>
  static auto as_rank_seven(const V& view) {
    using Strided = View<typename V::value_type*******, LayoutStride, typename V::device_type>;
    if constexpr (granum::detail::Container<V>) {
      return as_rank_seven(view.impl_view());
    } else {
      static_assert(V::traits::rank <= max_rank, "deep_copy: a DynRankView has at most rank 7; take a subview");
      return granum::detail::with_dimensions<Strided>(view, 0, V::traits::rank);
    }
  }

  // Passes the first `Leading` indices in their own places, the next one in the seventh place, and 0 elsewhere.
  template <int Leading, int... R>
  KOKKOS_FORCEINLINE_FUNCTION reference_type element(const std::ptrdiff_t* index,
                                                     std::integer_sequence<int, R...>) const {
    return view_((R < Leading ? index[R] : 0)..., index[Leading < max_rank ? Leading : max_rank - 1]);
  }

  view_type view_;
  unsigned rank_ = 0;
};

GRANUM_DEFINE_CONTAINER_TRAIT(dyn_rank_view, DynRankView);

template <class D, class... P>
KOKKOS_FUNCTION constexpr unsigned rank(const DynRankView<D, P...>& view) {
  return view.rank();
}

template <class LD, class... LP, class RD, class... RP>
KOKKOS_FUNCTION bool operator==(const DynRankView<LD, LP...>& a, const DynRankView<RD, RP...>& b) {
  return a.rank() == b.rank() && a.impl_view() == b.impl_view();
}

// The result has LayoutStride.
template <class D, class... P, class... Slices>
KOKKOS_FUNCTION auto subdynrankview(const DynRankView<D, P...>& parent, Slices... slices) {
  return parent.impl_subview(slices...);
}
template <class D, class... P, class... Slices>
KOKKOS_FUNCTION auto subview(const DynRankView<D, P...>& parent, Slices... slices) {
  return parent.impl_subview(slices...);
}

template <class V, class... Slices>
using Subdynrankview = decltype(std::declval<V>().impl_subview(std::declval<Slices>()...));

}  // namespace Kokkos

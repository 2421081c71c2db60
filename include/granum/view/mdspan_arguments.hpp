// Views that are spelled with an mdspan's arguments: their traits, their Mapping and their subviews.
#pragma once

#include <granum/mdspan/submdspan.hpp>
#include <granum/view/view.hpp>

namespace granum::detail {

// The Shape for these extents. A Shape has its fixed extents last, so any before a run-time one count as run-time.
template <class S, std::size_t... Extents>
struct ShapeFor : std::type_identity<S> {};
template <std::size_t Dynamic, std::size_t... Fixed, std::size_t Next, std::size_t... Rest>
struct ShapeFor<Shape<Dynamic, Fixed...>, Next, Rest...>
    : ShapeFor<std::conditional_t<Next == Kokkos::dynamic_extent || Next == 0, Shape<Dynamic + sizeof...(Fixed) + 1>,
                                  Shape<Dynamic, Fixed..., Next>>,
               Rest...> {};

// The classic layout that comes closest to an mdspan's.
template <class Layout>
struct ClassicLayout : std::type_identity<Kokkos::LayoutStride> {};
template <class Layout>
  requires requires { Layout::impl_left; }
struct ClassicLayout<Layout> : std::conditional<Layout::impl_left, Kokkos::LayoutLeft, Kokkos::LayoutRight> {};

// The memory traits and the space that an accessor names. Like an mdspan, one that names no space says neither where
// the elements are nor who owns them.
template <class A>
concept NamesSpace = Kokkos::is_memory_space_v<typename A::memory_space>;
template <class A>
using MemoryOf = std::conditional_t<NamesSpace<A>, A, Kokkos::AnonymousSpace>;
template <class A>
concept NamesTraits = Kokkos::is_memory_traits_v<typename A::memory_traits>;
template <class A>
using MemoryTraitsOf =
    std::conditional_t<NamesTraits<A>, A, Kokkos::MemoryTraits<NamesSpace<A> ? 0 : Kokkos::Unmanaged>>;

template <class... Arguments, class S>
struct NaturalMdspanTypes<Kokkos::mdspan<Arguments...>, S> : Kokkos::mdspan<Arguments...> {};

// Adapts an mdspan's mapping to what a View asks of its Mapping, and keeps the accessor beside it.
template <class T, class Extents, class Layout, class Accessor, class S>
class Mapping<Kokkos::mdspan<T, Extents, Layout, Accessor>, S> {
  using M = typename Layout::template mapping<Extents>;
  using Classic = typename ClassicLayout<Layout>::type;

 public:
  static constexpr bool has_own_layout = !std::is_base_of_v<MappingBase<Extents>, M>;

  Mapping() = default;
  KOKKOS_FUNCTION constexpr Mapping(const Classic& layout) : Mapping(like(Mapping<Classic, S>(layout))) {}
  KOKKOS_FUNCTION constexpr Mapping(const M& mapping, const Accessor& accessor) : map_(mapping), accessor_(accessor) {}
  template <class Other>
  KOKKOS_FUNCTION static constexpr Mapping like(const Other& other) {
    return {detail::mapping_like<M>(other), detail::accessor_like<Accessor>(other)};
  }
  template <class Other>
  KOKKOS_FUNCTION static constexpr bool can_hold([[maybe_unused]] const Other& other) {
    if constexpr (!is_strided<Classic>)
      return Mapping<Classic, S>::can_hold(other) && (!M::is_always_exhaustive() || other.span() == other.size());
    return true;
  }

  KOKKOS_FUNCTION constexpr const M& mapping() const { return map_; }
  KOKKOS_FUNCTION constexpr const Accessor& accessor() const { return accessor_; }
  KOKKOS_FUNCTION constexpr std::size_t extent(int r) const { return r < S::rank ? map_.extents().extent(r) : 1; }
  KOKKOS_FUNCTION constexpr std::size_t stride(int r) const {
    static_assert(M::is_always_strided(),
                  "View: this needs strides, and the View's layout has none; loop over its indices");
    if constexpr (has_own_layout)
      if (size() != 0 && origin(std::make_integer_sequence<int, S::rank>()) != 0)
        detail::fail_anywhere("View: this needs a layout whose first element has offset 0; %s",
                              "loop over its indices");
    if constexpr (S::rank != 0)
      if (r < S::rank) return map_.stride(r);
    return 0;
  }
  KOKKOS_FUNCTION constexpr std::size_t size() const { return map_.extents().impl_size(); }
  KOKKOS_FUNCTION constexpr std::size_t span() const { return map_.required_span_size(); }
  // No classic layout describes a program's own, so its mapping stands in.
  KOKKOS_FUNCTION constexpr auto layout() const {
    if constexpr (has_own_layout)
      return map_;
    else
      return Mapping<Classic, S>::like(*this).layout();
  }
  void pad_to(std::size_t) {}

  template <class Dimensions, class... Index>
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::ptrdiff_t offset(Dimensions, Index... index) const {
    return static_cast<std::ptrdiff_t>(map_(static_cast<typename M::index_type>(index)...));
  }

 private:
  template <int... R>
  KOKKOS_FUNCTION constexpr std::ptrdiff_t origin(std::integer_sequence<int, R...> all) const {
    return offset(all, (0 * R)...);
  }

  M map_ = {};
  GRANUM_NO_UNIQUE_ADDRESS Accessor accessor_ = {};
};

// A View without strides is described as one run of elements. So is one that is about to be allocated, because its span
// may reach past its last element.
template <HasOwnLayout V>
ViewDescriptor descriptor_of(const V& view) {
  using Run = Kokkos::View<typename V::value_type*, typename V::memory_space>;
  using Strided = Kokkos::View<typename V::data_type, Kokkos::LayoutStride, typename V::memory_space>;
  if constexpr (V::is_always_strided())
    if (view.is_allocated() || view.span() == 0) return detail::descriptor_of(Strided(view));
  return detail::descriptor_of(Run(view.impl_track(), view.span()));
}

// Copying one run to another is right only if both Views place their elements alike.
template <class To, class From>
void check_own_layouts([[maybe_unused]] const To& to, [[maybe_unused]] const From& from) {
  if constexpr (!To::is_always_strided() || !From::is_always_strided()) {
    static_assert(std::is_same_v<typename To::layout_type, typename From::layout_type>,
                  "deep_copy: a layout without strides is copied only to itself; use a parallel_for");
    if (to.mapping() != from.mapping())
      detail::raise("deep_copy: \"%s\" and \"%s\" differ in their mappings; use a parallel_for", to.impl_name(),
                    from.impl_name());
  }
}

template <class T>
using MdspanSlice = std::conditional_t<std::is_same_v<T, Kokkos::ALL_t>, Kokkos::full_extent_t, T>;
// Whether an mdspan's mapping takes these slices.
template <class M, class... Slices>
concept Sliceable = sizeof...(Slices) == M::extents_type::rank() &&
                    (std::is_base_of_v<MappingBase<typename M::extents_type>, M> ||
                     requires(M map, MdspanSlice<Slices>... slices) { submdspan_mapping(map, slices...); });

}  // namespace granum::detail

namespace Kokkos {

template <class T, class Index, std::size_t... Static, class Layout, class Accessor>
struct ViewTraits<T, extents<Index, Static...>, Layout, Accessor>
    : ViewTraits<
          granum::detail::DataTypeOf<T, typename granum::detail::ShapeFor<granum::detail::Shape<0>, Static...>::type>,
          typename granum::detail::ClassicLayout<Layout>::type,
          typename granum::detail::MemoryOf<Accessor>::memory_space,
          typename granum::detail::MemoryTraitsOf<Accessor>::memory_traits> {
  static_assert(!std::is_pointer_v<T> && std::is_same_v<T, typename Accessor::element_type>,
                "View: before the extents, give the accessor's element type, without * or []");
  static constexpr bool impl_has_mdspan_arguments = true;
  static constexpr bool impl_has_own_accessor =
      !std::is_same_v<Accessor,
                      Experimental::Accessor<T, typename ViewTraits::memory_space, typename ViewTraits::memory_traits>>;
  using impl_type = View<T, extents<Index, Static...>, Layout, Accessor>;
  using impl_accessor = Accessor;
  using impl_placement = mdspan<T, extents<Index, Static...>, Layout, Accessor>;
  template <class U, class Space, class... Traits>
  using impl_view = View<U, extents<Index, Static...>, Layout,
                         Experimental::Accessor<U, Space, typename granum::detail::ViewProperties<Traits...>::Memory>>;
};

// Slices the View as submdspan slices an mdspan. A layout with no submdspan_mapping gets a classic, strided subview.
template <class T, class Index, std::size_t... Static, class Layout, class Accessor, class... Slices>
  requires granum::detail::Sliceable<typename Layout::template mapping<extents<Index, Static...>>, Slices...>
KOKKOS_FORCEINLINE_FUNCTION auto subview(const View<T, extents<Index, Static...>, Layout, Accessor>& parent,
                                         Slices... slices) {
  if constexpr (granum::detail::checks_bounds && std::remove_cvref_t<decltype(parent)>::is_always_strided() &&
                (granum::detail::Slice<Slices> && ...))
    static_cast<void>(granum::detail::Sliced<Slices...>(parent.impl_storage(), slices...));
  const auto part =
      Kokkos::submdspan(parent.to_mdspan(parent.accessor()), granum::detail::MdspanSlice<Slices>(slices)...);
  using Part = decltype(part);
  return View<T, typename Part::extents_type, typename Part::layout_type, typename Part::accessor_type>(
      granum::detail::DataHandle<T>(static_cast<T*>(part.data_handle()), parent.impl_storage()), part.mapping(),
      part.accessor());
}

}  // namespace Kokkos

// View: a multidimensional array that shares its elements with its copies.
#pragma once

#include <granum/view/accessor.hpp>
#include <granum/view/checks.hpp>
#include <granum/view/elements.hpp>
#include <granum/view/natural_mdspan.hpp>
#include <granum/view/slices.hpp>
#include <granum/view/storage.hpp>

namespace Kokkos {

// An array of up to eight dimensions in one memory space. The data type has a * for each extent that is given at run
// time, and then an [N] for each fixed one, as in `double**[3]`. The properties are an optional layout, space and
// MemoryTraits. Copies of a View share its elements, and the last copy frees them.
// Programs derive from View, where any member would hide a global of theirs with the same name. So each internal name
// starts with impl_ or ends in an underscore.
template <class DataType, class... Properties>
class View : public ViewTraits<DataType, Properties...> {
  template <class, class...>
  friend class View;

 public:
  using traits = ViewTraits<DataType, Properties...>;
  using typename traits::array_layout;
  using typename traits::device_type;
  using typename traits::execution_space;
  using typename traits::memory_space;
  using typename traits::memory_traits;
  using typename traits::value_type;

 private:
  using Shape_ = typename traits::dimension;
  using Mapping_ = granum::detail::Mapping<typename traits::impl_placement, Shape_>;
  using Owner_ = std::conditional_t<traits::is_managed, granum::detail::Reference, granum::detail::NoReference>;
  using Storage_ = granum::detail::Storage<value_type, Mapping_, Owner_>;

  // The one spelling that stands for all those that mean the same View.
  template <class T, class S, class Memory>
  using Uniform_ =
      View<granum::detail::DataTypeOf<T, S>,
           std::conditional_t<Shape_::rank <= 1 && !granum::detail::is_strided<array_layout>, LayoutLeft, array_layout>,
           Device<execution_space, Memory>, MemoryTraits<>>;
  using RunTimeShape_ = granum::detail::Shape<Shape_::rank>;
  using Writable_ = typename traits::non_const_value_type;
  using Host_ = typename traits::host_mirror_space::memory_space;
  // What a constructor's extents become.
  using Layout_ = std::conditional_t<traits::impl_has_mdspan_arguments, Mapping_, array_layout>;
  using Natural_ = granum::detail::NaturalMdspanTypes<typename traits::impl_placement, Shape_>;

 public:
  static constexpr granum::detail::Constant<Shape_::rank> rank = {};
  static constexpr granum::detail::Constant<Shape_::rank_dynamic> rank_dynamic = {};

  using rank_type = std::size_t;
  using element_type = value_type;
  using pointer_type = value_type*;
  using extents_type = typename Natural_::extents_type;
  using layout_type = typename Natural_::layout_type;
  using mapping_type = typename Natural_::mapping_type;
  using index_type = typename extents_type::index_type;
  using accessor_type = typename traits::impl_accessor;
  using data_handle_type = typename accessor_type::data_handle_type;
  using mdspan_type = mdspan<value_type, extents_type, layout_type, accessor_type>;
  using reference_type =
      std::conditional_t<traits::memory_traits::is_atomic && !traits::impl_has_own_accessor,
                         granum::detail::AtomicReference<typename traits::value_type, typename traits::dimension,
                                                         typename traits::array_layout, typename traits::memory_space>,
                         typename accessor_type::reference>;
  using reference = reference_type;
  static constexpr bool reference_type_is_lvalue_reference = std::is_lvalue_reference_v<reference_type>;

  // The natural mdspan has the default accessor, unless the program gave one of its own.
  using impl_plain = std::conditional_t<traits::impl_has_own_accessor, accessor_type, default_accessor<value_type>>;
  using impl_natural = mdspan<value_type, extents_type, layout_type, impl_plain>;
  using impl_mapping = Mapping_;

  using type = typename traits::impl_type;
  using array_type = type;
  using const_type = typename traits::template impl_view<const value_type, device_type, memory_traits>;
  using non_const_type = typename traits::template impl_view<Writable_, device_type, memory_traits>;
  using host_mirror_type = typename traits::template impl_view<Writable_, Device<DefaultHostExecutionSpace, Host_>>;
  using HostMirror = host_mirror_type;
  using uniform_type = Uniform_<value_type, Shape_, memory_space>;
  using uniform_const_type = Uniform_<const value_type, Shape_, memory_space>;
  using uniform_runtime_type = Uniform_<value_type, RunTimeShape_, memory_space>;
  using uniform_runtime_const_type = Uniform_<const value_type, RunTimeShape_, memory_space>;
  using uniform_nomemspace_type = Uniform_<value_type, Shape_, AnonymousSpace>;
  using uniform_const_nomemspace_type = Uniform_<const value_type, Shape_, AnonymousSpace>;
  using uniform_runtime_nomemspace_type = Uniform_<value_type, RunTimeShape_, AnonymousSpace>;
  using uniform_runtime_const_nomemspace_type = Uniform_<const value_type, RunTimeShape_, AnonymousSpace>;

  View() = default;

  // Allocates the elements. After the label or the options come the extents, one layout, or what an mdspan takes after
  // its pointer. Extents and indices are passed by value, because programs pass static const members that they never
  // define.
  template <class Label, class... Extents>
    requires(granum::detail::LabelArgument<std::remove_cvref_t<Label>> &&
             !granum::detail::PointerArgument<Label, pointer_type>)
  explicit(sizeof...(Extents) == 0) View(Label&& label, Extents... extents) {
    impl_allocate(label, granum::detail::AllocationOptions<>(), impl_layout(extents...), impl_extent_count<Extents...>);
  }
  template <granum::detail::OptionsArgument Options, class... Extents>
  explicit View(const Options& options, Extents... extents) {
    impl_allocate(options.label, options, impl_layout(extents...), impl_extent_count<Extents...>);
  }

  // Wraps memory that the caller continues to own.
  template <granum::detail::PointerArgument<pointer_type> Pointer, class... Extents>
  KOKKOS_FORCEINLINE_FUNCTION explicit(!granum::detail::has_tag<mapping_type, Extents...>)
      View(Pointer&& pointer, Extents... extents)
      : storage_(pointer, impl_checked_mapping(impl_layout(extents...))) {}
  template <class... Extents>
  KOKKOS_FUNCTION explicit View(std::nullptr_t, Extents... extents) : View(pointer_type(), extents...) {}
  template <class T, class... Extents>
  KOKKOS_FUNCTION explicit View(const granum::detail::Wrapped<T>& wrapped, Extents... extents)
      : View(wrapped.pointer, extents...) {}

  // Shares the allocation of a data handle. With the result of impl_map(), the handle gives only the allocation.
  template <class T, class... Extents>
  KOKKOS_FUNCTION View(const granum::detail::DataHandle<T>& handle, Extents... extents)
      : storage_(handle.get(), impl_checked_mapping(impl_layout(extents...)), handle.impl_owner) {}
  template <class T, class V>
  KOKKOS_FUNCTION View(const granum::detail::DataHandle<T>& handle, const granum::detail::MappedData<V>& map)
      : storage_(map.m_impl_handle, Mapping_::like(map.m_impl_offset), handle.impl_owner) {}

  // Takes the next piece of a team's scratch memory.
  template <class Exec, class... Extents>
  KOKKOS_FORCEINLINE_FUNCTION explicit View(const ScratchMemorySpace<Exec>& scratch, Extents... extents)
      : View(pointer_type(), extents...) {
    const std::size_t bytes = span() * sizeof(value_type);
    void* piece = scratch.get_shmem_aligned(bytes, impl_scratch_alignment());
    // A program that computed its scratch size with sizeof has left no room for so large an alignment.
    if constexpr (impl_scratch_alignment() > 16)
      if (piece == nullptr) piece = scratch.get_shmem_aligned(bytes, alignof(value_type));
    storage_.data = static_cast<pointer_type>(piece);
  }

  // Shares the elements of another View. What the types leave open about extents and strides is checked here.
  template <class D, class... P>
    requires granum::detail::ViewAssignable<traits, ViewTraits<D, P...>>
  KOKKOS_FORCEINLINE_FUNCTION View(const View<D, P...>& other)
      : storage_(other.data(), Mapping_::like(other.storage_.map), other.storage_) {
    for (int r = Shape_::rank_dynamic; r < View<D, P...>::dimension::rank_dynamic; ++r)
      if (other.extent(r) != Shape_::fixed(r) && other.data() != nullptr)
        granum::detail::fail_fixed_extent(other.storage_.name(), r, other.extent(r), Shape_::fixed(r));
    using OtherLayout = typename View<D, P...>::array_layout;
    if constexpr (granum::detail::is_strided<OtherLayout> || !granum::detail::is_built_in<OtherLayout> ||
                  !granum::detail::is_built_in<array_layout>)
      if (!Mapping_::can_hold(other.storage_.map))
        granum::detail::fail_anywhere(
            "View \"%s\": its strides do not fit the layout of the View it is assigned to; use LayoutStride there",
            other.storage_.name());
  }
  // clang-format off
  template <class D, class... P>
    requires(!granum::detail::ViewAssignable<traits, ViewTraits<D, P...>>)
  explicit View(const View<D, P...>&) = delete;  // the Views differ in rank, element type, layout or memory space
  // clang-format on

  // Wraps the elements of an mdspan.
  template <class... M>
    requires std::is_constructible_v<impl_natural, mdspan<M...>>
  KOKKOS_FUNCTION explicit(!std::is_convertible_v<mdspan<M...>, impl_natural>) View(const mdspan<M...>& other)
      : storage_(static_cast<pointer_type>(other.data_handle()), Mapping_::like(impl_natural(other))) {}

  template <class Accessor>
  KOKKOS_FUNCTION constexpr auto to_mdspan(const Accessor& other) const {
    return mdspan<typename Accessor::element_type, extents_type, layout_type, Accessor>(data(), mapping(), other);
  }
  template <class Accessor = impl_plain>
  KOKKOS_FUNCTION constexpr auto to_mdspan() const {
    return to_mdspan(granum::detail::accessor_like<Accessor>(storage_.map));
  }
  template <class... M>
    requires std::is_convertible_v<impl_natural, mdspan<M...>>
  KOKKOS_FUNCTION constexpr operator mdspan<M...>() const {
    return to_mdspan();
  }

  // The subview of `parent`.
  template <class D, class... P, class First, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION View(const View<D, P...>& parent, First first, Rest... rest)
      : View(granum::detail::SubviewOf<ViewTraits<D, P...>, First, Rest...>(
            granum::detail::Sliced<First, Rest...>(parent.storage_, first, rest...), parent)) {}
  template <class... Slices, class Parent>
  KOKKOS_FORCEINLINE_FUNCTION View(const granum::detail::Sliced<Slices...>& sliced, const Parent& parent)
      : storage_(parent.data() + sliced.offset, Mapping_::like(sliced), parent.storage_) {}

  // The element at these indices. The calling code must be able to reach its memory space.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type operator()(Index... index) const {
    constexpr bool valid = sizeof...(Index) == Shape_::rank && (granum::detail::IndexArgument<Index> && ...);
    static_assert(valid, "View: give one integer index for each dimension");
    if constexpr (valid)
      return impl_element(static_cast<std::ptrdiff_t>(index)...);
    else
      return reference_type(*data());
  }
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type operator[](Index index) const {
    return (*this)(index);
  }

  // Like operator(), but takes up to eight indices. Those past the rank must be 0.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type access(Index... index) const {
    const std::ptrdiff_t all[ARRAY_LAYOUT_MAX_RANK] = {static_cast<std::ptrdiff_t>(index)...};
    if constexpr (granum::detail::checks_bounds) granum::detail::check_bounds(storage_, sizeof...(Index), all);
    return impl_element_at(all, std::make_integer_sequence<int, Shape_::rank>());
  }

  // The number of indices in dimension `r`.
  template <class Int = std::size_t>
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::size_t extent(Int r) const noexcept {
    return storage_.map.extent(static_cast<int>(r));
  }
  template <class Int = std::size_t>
  KOKKOS_FORCEINLINE_FUNCTION constexpr int extent_int(Int r) const noexcept {
    return static_cast<int>(extent(r));
  }
  KOKKOS_FUNCTION static constexpr std::size_t static_extent(unsigned r) noexcept {
    return Shape_::fixed(static_cast<int>(r));
  }

  // How many elements apart two neighbours along dimension `r` are in memory.
  template <granum::detail::IndexArgument Int>
  KOKKOS_FORCEINLINE_FUNCTION constexpr std::size_t stride(Int r) const {
    return storage_.map.stride(static_cast<int>(r));
  }
  // Writes the strides, and then the span.
  template <class Int>
  KOKKOS_FUNCTION void stride(Int* strides) const {
    for (int r = 0; r != Shape_::rank; ++r) strides[r] = static_cast<Int>(stride(r));
    strides[Shape_::rank] = static_cast<Int>(span());
  }
  KOKKOS_FUNCTION constexpr std::size_t stride_0() const { return stride(0); }
  KOKKOS_FUNCTION constexpr std::size_t stride_1() const { return stride(1); }
  KOKKOS_FUNCTION constexpr std::size_t stride_2() const { return stride(2); }
  KOKKOS_FUNCTION constexpr std::size_t stride_3() const { return stride(3); }
  KOKKOS_FUNCTION constexpr std::size_t stride_4() const { return stride(4); }
  KOKKOS_FUNCTION constexpr std::size_t stride_5() const { return stride(5); }
  KOKKOS_FUNCTION constexpr std::size_t stride_6() const { return stride(6); }
  KOKKOS_FUNCTION constexpr std::size_t stride_7() const { return stride(7); }

  KOKKOS_FUNCTION constexpr auto layout() const { return storage_.map.layout(); }
  KOKKOS_FUNCTION constexpr auto mapping() const { return granum::detail::mapping_like<mapping_type>(storage_.map); }
  KOKKOS_FUNCTION constexpr extents_type extents() const { return mapping().extents(); }
  KOKKOS_FUNCTION accessor_type accessor() const { return granum::detail::accessor_like<accessor_type>(storage_.map); }
  KOKKOS_FUNCTION data_handle_type data_handle() const { return data_handle_type(impl_track()); }
  KOKKOS_FUNCTION static constexpr bool is_always_unique() { return mapping_type::is_always_unique(); }
  KOKKOS_FUNCTION static constexpr bool is_always_exhaustive() { return mapping_type::is_always_exhaustive(); }
  KOKKOS_FUNCTION static constexpr bool is_always_strided() { return mapping_type::is_always_strided(); }
  KOKKOS_FUNCTION constexpr bool is_unique() const { return mapping().is_unique(); }
  KOKKOS_FUNCTION constexpr bool is_exhaustive() const { return mapping().is_exhaustive(); }
  KOKKOS_FUNCTION constexpr bool is_strided() const { return mapping().is_strided(); }
  // The size is 0 without an allocation, even if all extents are fixed, because programs test it to find that out.
  KOKKOS_FUNCTION constexpr std::size_t size() const { return data() != nullptr ? storage_.map.size() : 0; }
  KOKKOS_FUNCTION constexpr bool empty() const { return size() == 0; }
  // The number of elements from the first to the last in memory, including any gaps.
  KOKKOS_FUNCTION constexpr std::size_t span() const { return storage_.map.span(); }
  KOKKOS_FUNCTION constexpr bool span_is_contiguous() const { return span() == storage_.map.size(); }
  KOKKOS_FORCEINLINE_FUNCTION constexpr pointer_type data() const { return storage_.data; }
  KOKKOS_FUNCTION constexpr bool is_allocated() const { return data() != nullptr; }

  std::string label() const { return granum::detail::label_of(impl_owner()); }
  // How many Views share the allocation. It is 0 if none owns the memory.
  KOKKOS_FUNCTION int use_count() const {
    KOKKOS_IF_ON_HOST((return granum::detail::use_count(impl_owner());))
    KOKKOS_IF_ON_DEVICE((return 0;))
  }
  KOKKOS_FUNCTION void assign_data(pointer_type pointer) { static_cast<Storage_&>(storage_) = {pointer, storage_.map}; }

  template <class... Extents>
  KOKKOS_FUNCTION static constexpr std::size_t required_allocation_size(Extents... extents) {
    return Mapping_(impl_layout(extents...)).span() * sizeof(value_type);
  }
  // Returns the bytes of scratch memory to ask for, including room for alignment.
  template <class... Extents>
  KOKKOS_FUNCTION static constexpr std::size_t shmem_size(Extents... extents) {
    return required_allocation_size(extents...) + impl_scratch_alignment();
  }

  KOKKOS_FUNCTION const granum::detail::Counted* impl_owner() const { return storage_.get(); }
  KOKKOS_FUNCTION const char* impl_name() const { return storage_.name(); }
  KOKKOS_FUNCTION const Storage_& impl_storage() const { return storage_; }
  KOKKOS_FUNCTION granum::detail::DataHandle<value_type> impl_track() const { return {data(), storage_}; }
  KOKKOS_FUNCTION granum::detail::MappedData<View> impl_map() const { return {storage_.map, data()}; }

  // The layout that extents, one layout or one mapping describe.
  template <class... Extents>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Layout_ impl_layout(Extents... extents) {
    if constexpr ((granum::detail::has_tag<Extents, array_layout, Layout_> || ...)) {
      return Layout_(extents...);
    } else if constexpr (traits::impl_has_mdspan_arguments) {
      return Mapping_::like(impl_natural(pointer_type(), extents...));
    } else if constexpr (impl_extent_count<Extents...> != sizeof...(Extents)) {
      return Mapping_::like(impl_natural(nullptr, extents...)).layout();
    } else {
      constexpr bool valid = (granum::detail::IndexArgument<Extents> && ...) &&
                             (array_layout::is_extent_constructible || sizeof...(Extents) == 0);
      static_assert(valid, "View: give integer extents, or one layout object; a LayoutStride View needs the latter");
      if constexpr (valid)
        return array_layout(static_cast<std::size_t>(extents)...);
      else
        return array_layout();
    }
  }
  // How many extents the arguments give one by one. A layout, a mapping or an extents object counts as none.
  template <class... Extents>
  static constexpr int impl_extent_count =
      (granum::detail::has_tag<Extents, array_layout, mapping_type, extents_type> || ...) ? 0 : sizeof...(Extents);

 private:
  KOKKOS_FUNCTION static constexpr std::size_t impl_scratch_alignment() {
    return sizeof(value_type) > 8 ? sizeof(value_type) : 8;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Mapping_ impl_checked_mapping(const Layout_& layout) {
    if constexpr (!traits::impl_has_mdspan_arguments)
      for (int r = Shape_::rank_dynamic; r != Shape_::rank; ++r)
        if (layout.dimension[r] != granum::detail::unspecified && layout.dimension[r] != Shape_::fixed(r))
          granum::detail::fail_fixed_extent("", r, layout.dimension[r], Shape_::fixed(r));
    return Mapping_(layout);
  }

  // This is not inlined, because it would then be compiled again for every length of label.
  template <class Options>
  [[gnu::noinline]] void impl_allocate(std::string_view name, const Options& options, const Layout_& layout,
                                       int extents_given) {
    static_assert(traits::is_managed, "View: an Unmanaged View cannot allocate; give it a pointer, or drop the trait");
    static_assert(!Options::sequential || granum::detail::host_reaches(granum::detail::kind_of<memory_space>),
                  "View: SequentialHostInit needs memory that the host can reach");
    granum::detail::check_layout<Shape_>(name, layout, extents_given);
    storage_.map = Mapping_(layout);
    if constexpr (Options::pads && granum::detail::minimum_alignment % sizeof(value_type) == 0)
      storage_.map.pad_to(granum::detail::minimum_alignment / sizeof(value_type));
    granum::detail::ViewDescriptor whole = granum::detail::descriptor_of(*this);
    const auto instance = granum::detail::instance_choice_of<execution_space>(options);
    auto block =
        granum::detail::allocate_view(name, whole, alignof(value_type), instance, Options::filled,
                                      granum::detail::allocator_for<memory_space>(options.memory, options.exec));
    storage_.adopt(static_cast<granum::detail::Reference&&>(block.owner), static_cast<pointer_type>(block.data));
    if constexpr (Options::initializes)
      granum::detail::begin_lifetime(whole, span(), granum::detail::lifetime_of<View>(options));
  }

  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type impl_element(Index... index) const {
#ifdef KOKKOS_ENABLE_CHECKED
    auto* const element =
        granum::detail::quickly_checked_address_of<granum::detail::kind_of<memory_space>>(storage_, index...);
#else
    auto* const element = granum::detail::checked_address_of<granum::detail::kind_of<memory_space>>(storage_, index...);
#endif
    if constexpr (traits::impl_has_own_accessor)
      return storage_.map.accessor().access(data(), static_cast<std::size_t>(element - data()));
    else
      return reference_type(*element);
  }
  template <int... R>
  KOKKOS_FORCEINLINE_FUNCTION reference_type impl_element_at([[maybe_unused]] const std::ptrdiff_t* index,
                                                             std::integer_sequence<int, R...>) const {
    return impl_element(index[R]...);
  }

  std::conditional_t<std::is_void_v<typename traits::hooks_policy>, Storage_,
                     granum::detail::HookedStorage<View, Storage_, typename traits::hooks_policy>>
      storage_;
};

template <class LD, class... LP, class RD, class... RP>
KOKKOS_FUNCTION bool operator==(const View<LD, LP...>& a, const View<RD, RP...>& b) {
  using A = ViewTraits<LD, LP...>;
  using B = ViewTraits<RD, RP...>;
  if constexpr (std::is_same_v<typename A::const_value_type, typename B::const_value_type> &&
                std::is_same_v<typename A::array_layout, typename B::array_layout> &&
                std::is_same_v<typename A::memory_space, typename B::memory_space> && A::rank == B::rank) {
    for (unsigned r = 0; r != A::rank; ++r)
      if (a.extent(r) != b.extent(r)) return false;
    return a.data() == b.data() && a.span() == b.span();
  } else {
    return false;
  }
}

template <class To, class From>
inline constexpr bool is_always_assignable_v = requires {
  requires granum::detail::ViewAssignable<typename std::remove_cvref_t<To>::traits,
                                          typename std::remove_cvref_t<From>::traits>;
  requires std::remove_cvref_t<To>::traits::rank_dynamic >= std::remove_cvref_t<From>::traits::rank_dynamic;
};
template <class To, class From>
struct is_always_assignable : std::bool_constant<is_always_assignable_v<To, From>> {};

// Whether `from` could be assigned to `to`, given their types, extents and strides.
template <class... To, class... From>
KOKKOS_FUNCTION constexpr bool is_assignable(const View<To...>& to, const View<From...>& from) {
  if constexpr (granum::detail::ViewAssignable<ViewTraits<To...>, ViewTraits<From...>>) {
    for (unsigned r = ViewTraits<To...>::rank_dynamic; r != ViewTraits<To...>::rank; ++r)
      if (to.extent(r) != from.extent(r)) return false;
    return View<To...>::impl_mapping::can_hold(from.impl_storage().map);
  } else {
    return false;
  }
}

template <class D, class... P>
KOKKOS_FUNCTION constexpr unsigned rank(const View<D, P...>&) {
  return ViewTraits<D, P...>::rank;
}

template <class V, class... Slices>
using Subview = granum::detail::SubviewOf<typename V::traits, std::remove_cv_t<Slices>...>;

// A View of a part of `parent`, with the same memory. For each dimension, give an index, which drops it; a pair of a
// first index and one past the last; or ALL.
template <class D, class... P, class... Slices>
KOKKOS_FORCEINLINE_FUNCTION auto subview(const View<D, P...>& parent, Slices... slices) {
  constexpr bool valid = sizeof...(Slices) == ViewTraits<D, P...>::rank && (granum::detail::Slice<Slices> && ...);
  static_assert(valid, "subview: give an index, a pair or ALL for each dimension");
  if constexpr (!valid || sizeof...(Slices) == 0)
    return parent;
  else
    return Subview<View<D, P...>, Slices...>(parent, slices...);
}

}  // namespace Kokkos

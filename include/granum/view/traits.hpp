// What a View's template arguments mean.
#pragma once

#include <granum/runtime/copy.hpp>
#include <granum/space/spaces.hpp>
#include <granum/utility/constant.hpp>

namespace Kokkos {

enum MemoryTraitsFlags { Unmanaged = 0x01, RandomAccess = 0x02, Atomic = 0x04, Restrict = 0x08, Aligned = 0x10 };

// How a View uses its memory. An Unmanaged one does not own it, and an Atomic one makes each access atomic.
template <unsigned Flags = 0>
struct MemoryTraits {
  using memory_traits = MemoryTraits;
  static constexpr unsigned impl_value = Flags;
  static constexpr bool is_unmanaged = (Flags & Unmanaged) != 0;
  static constexpr bool is_random_access = (Flags & RandomAccess) != 0;
  static constexpr bool is_atomic = (Flags & Atomic) != 0;
  static constexpr bool is_restrict = (Flags & Restrict) != 0;
  static constexpr bool is_aligned = (Flags & Aligned) != 0;
};

using MemoryUnmanaged = MemoryTraits<Unmanaged>;
using MemoryRandomAccess = MemoryTraits<RandomAccess>;

template <class DataType, class... Properties>
class View;

template <class T>
inline constexpr bool is_view_v = false;
template <class D, class... P>
inline constexpr bool is_view_v<View<D, P...>> = true;
template <class D, class... P>
inline constexpr bool is_view_v<const View<D, P...>> = true;
template <class T>
struct is_view : std::bool_constant<is_view_v<T>> {};

}  // namespace Kokkos

namespace granum::detail {

namespace adl_barrier {

// The extents of a View: `Dynamic` of them given at run time, followed by the fixed ones.
template <std::size_t Dynamic, std::size_t... Fixed>
struct Shape {
  static constexpr int rank = Dynamic + sizeof...(Fixed);
  static constexpr int rank_dynamic = Dynamic;

  // Returns a fixed extent. It is 0 for a run-time extent, and 1 past the rank.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t fixed(int r) {
    if (r < rank_dynamic) return 0;
    [[maybe_unused]] int position = rank_dynamic;
    std::size_t extent = 1;
    ((extent = r == position++ ? Fixed : extent), ...);
    return extent;
  }
};

template <class T, class Memory, class Traits>
struct ViewAccessor;
template <class V>
struct MappedData;  // what impl_map() returns; see compat/view_mapping.hpp

}  // namespace adl_barrier

// Splits a data type, such as int**[3], into its element type and its Shape.
template <class T, std::size_t Dynamic = 0, std::size_t... Fixed>
struct ParseDataType {
  using value_type = T;
  using shape = Shape<Dynamic, Fixed...>;
};
template <class T, std::size_t Dynamic, std::size_t... Fixed>
struct ParseDataType<T*, Dynamic, Fixed...> : ParseDataType<T, Dynamic + 1, Fixed...> {};
template <class T, std::size_t Dynamic, std::size_t... Fixed>
struct ParseDataType<T[], Dynamic, Fixed...> : ParseDataType<T, Dynamic + 1, Fixed...> {};
template <class T, std::size_t N, std::size_t Dynamic, std::size_t... Fixed>
struct ParseDataType<T[N], Dynamic, Fixed...> : ParseDataType<T, Dynamic, Fixed..., N> {};

// The inverse of ParseDataType.
template <class T, class S>
struct BuildDataType;
template <class T>
struct BuildDataType<T, Shape<0>> {
  using type = T;
};
template <class T, std::size_t Dynamic>
struct BuildDataType<T, Shape<Dynamic>> : BuildDataType<T*, Shape<Dynamic - 1>> {};
template <class T, std::size_t Dynamic, std::size_t First, std::size_t... Rest>
struct BuildDataType<T, Shape<Dynamic, First, Rest...>> {
  using type = typename BuildDataType<T, Shape<Dynamic, Rest...>>::type[First];
};
template <class T, class S>
using DataTypeOf = typename BuildDataType<T, S>::type;

// This is apart from ViewTraits so that the compiler works it out once for all data types.
template <class... Properties>
struct ViewProperties {
  using Space = first_that<Kokkos::is_space, Kokkos::DefaultExecutionSpace, Properties...>;
  using Layout = first_that<Kokkos::is_array_layout, typename Space::execution_space::array_layout, Properties...>;
  using Memory = first_that<Kokkos::is_memory_traits, Kokkos::MemoryTraits<>, Properties...>;
  using Hooks = first_that<Kokkos::Experimental::is_hooks_policy, void, Properties...>;
  // As in Kokkos, the mirror space of a host View is a memory space if the View names a space, and an execution space
  // if it names none.
  using HostMirror =
      std::conditional_t<(count_that<Kokkos::is_space, Properties...> > 0 && !Space::execution_space::impl_on_gpu),
                         HostMirrorSpace<typename Space::memory_space>, HostMirrorSpace<Space>>;

  // The assertion comes last, because clang drops the members after one that fails, and reports each as missing.
  static_assert(count_that<Kokkos::is_array_layout, Properties...> <= 1 &&
                    count_that<Kokkos::is_space, Properties...> <= 1 &&
                    count_that<Kokkos::is_memory_traits, Properties...> <= 1 &&
                    ((Kokkos::is_array_layout_v<Properties> || Kokkos::is_space_v<Properties> ||
                      Kokkos::is_memory_traits_v<Properties> || std::is_void_v<Properties> ||
                      std::is_same_v<Properties, Hooks>)&&...),
                "View: after the data type, give at most one layout, one space and one MemoryTraits");
};

}  // namespace granum::detail

namespace Kokkos {

// The types and constants that follow from a View's template arguments.
template <class DataType, class... Properties>
struct ViewTraits {
 private:
  using Parsed_ = granum::detail::ParseDataType<DataType>;
  using Properties_ = granum::detail::ViewProperties<Properties...>;

 public:
  using dimension = typename Parsed_::shape;
  static_assert(dimension::rank <= granum::detail::max_view_rank, "View: the rank can be at most 8");

  using value_type = typename Parsed_::value_type;
  using const_value_type = const value_type;
  using non_const_value_type = std::remove_const_t<value_type>;

  using data_type = DataType;
  using const_data_type = granum::detail::DataTypeOf<const_value_type, dimension>;
  using non_const_data_type = granum::detail::DataTypeOf<non_const_value_type, dimension>;
  using scalar_array_type = data_type;
  using const_scalar_array_type = const_data_type;
  using non_const_scalar_array_type = non_const_data_type;

  using array_layout = typename Properties_::Layout;
  using execution_space = typename Properties_::Space::execution_space;
  using memory_space = typename Properties_::Space::memory_space;
  using device_type = Device<execution_space, memory_space>;
  using host_mirror_space = typename Properties_::HostMirror;
  using memory_traits = typename Properties_::Memory;
  using size_type = typename memory_space::size_type;
  using specialize = void;
  using hooks_policy = typename Properties_::Hooks;

  static constexpr unsigned rank = dimension::rank;
  static constexpr unsigned rank_dynamic = dimension::rank_dynamic;
  static constexpr bool is_hostspace = std::is_same_v<memory_space, HostSpace>;
  static constexpr bool is_managed = !memory_traits::is_unmanaged;
  static constexpr bool is_random_access = memory_traits::is_random_access;

  // What differs for a View that is spelled with an mdspan's arguments; see mdspan_arguments.hpp.
  static constexpr bool impl_has_mdspan_arguments = false;
  static constexpr bool impl_has_own_accessor = false;
  using impl_accessor = granum::detail::ViewAccessor<value_type, memory_space, memory_traits>;
  using impl_placement = array_layout;  // what selects the Mapping
  // A View of the same shape and layout, spelled in the same way.
  template <class T, class Space, class... Traits>
  using impl_view =
      std::conditional_t<std::is_void_v<hooks_policy>,
                         View<granum::detail::DataTypeOf<T, dimension>, array_layout, Space, Traits...>,
                         View<granum::detail::DataTypeOf<T, dimension>, array_layout, Space, hooks_policy, Traits...>>;
  using impl_type =
      std::conditional_t<std::is_void_v<hooks_policy>, View<DataType, array_layout, device_type, memory_traits>,
                         impl_view<value_type, device_type, memory_traits>>;
};

}  // namespace Kokkos

// Which types are spaces, layouts and policies. Each kind names itself in a member type.
#pragma once

#include <cstddef>
#include <type_traits>

#include <granum/base/type_list.hpp>

#define GRANUM_DEFINE_KIND(kind)                                                                       \
  template <class T>                                                                                   \
  inline constexpr bool is_##kind##_v = requires { requires std::is_base_of_v<typename T::kind, T>; }; \
  template <class T>                                                                                   \
  struct is_##kind : std::bool_constant<is_##kind##_v<T>> {};

namespace Kokkos {

GRANUM_DEFINE_KIND(memory_space)
GRANUM_DEFINE_KIND(memory_traits)
GRANUM_DEFINE_KIND(execution_space)
GRANUM_DEFINE_KIND(execution_policy)
GRANUM_DEFINE_KIND(array_layout)
GRANUM_DEFINE_KIND(reducer)
namespace Experimental {
GRANUM_DEFINE_KIND(hooks_policy)
}

// An execution space together with a memory space.
template <class ExecutionSpace, class MemorySpace>
struct Device {
  static_assert(is_execution_space_v<ExecutionSpace> && is_memory_space_v<MemorySpace>,
                "Device: give an execution space and then a memory space");
  using execution_space = ExecutionSpace;
  using memory_space = MemorySpace;
  using device_type = Device;
};

template <class T>
inline constexpr bool is_device_v = requires { requires std::is_same_v<typename T::device_type, std::remove_cv_t<T>>; };
template <class T>
struct is_device : std::bool_constant<is_device_v<T>> {};

template <class T>
inline constexpr bool is_space_v = is_execution_space_v<T> || is_memory_space_v<T> || is_device_v<T>;
template <class T>
struct is_space : std::false_type {
  using execution_space = void;
  using memory_space = void;
};
template <class T>
  requires is_space_v<T>
struct is_space<T> : std::true_type {
  using execution_space = typename T::execution_space;
  using memory_space = typename T::memory_space;
};

template <class T>
inline constexpr bool is_team_handle_v = requires(const T& team) {
  typename T::scratch_memory_space;
  team.team_rank();
  team.league_rank();
  team.team_barrier();
};
template <class T>
struct is_team_handle : std::bool_constant<is_team_handle_v<T>> {};

template <class T>
concept ExecutionSpace = is_execution_space_v<T>;
template <class T>
concept MemorySpace = is_memory_space_v<T>;
template <class T>
concept ExecutionPolicy = is_execution_policy_v<T>;
template <class T>
concept Reducer = is_reducer_v<T>;
template <class T>
concept TeamHandle = is_team_handle_v<T>;

}  // namespace Kokkos

#undef GRANUM_DEFINE_KIND

namespace granum::detail {

// Indices and bounds go by value, because programs pass static const members that they never define.
template <class T>
concept IndexArgument = std::is_convertible_v<T, std::ptrdiff_t> || std::is_enum_v<T>;

template <class T>
concept ViewLike = requires(const T& view) { view.impl_owner(); };

}  // namespace granum::detail

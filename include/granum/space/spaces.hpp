// The spaces of this build, their defaults, and which can reach which.
#pragma once

#include <granum/backend/spaces.hpp>
#include <granum/space/host_spaces.hpp>

#define KOKKOS_HAS_SHARED_SPACE
#define KOKKOS_HAS_SHARED_HOST_PINNED_SPACE

namespace Kokkos {

#ifdef GRANUM_HAS_GPU
using DefaultExecutionSpace = granum::detail::GpuSpaces::Execution;
using SharedSpace = granum::detail::GpuSpaces::Managed;
using SharedHostPinnedSpace = granum::detail::GpuSpaces::Pinned;
#else
using DefaultExecutionSpace = DefaultHostExecutionSpace;
using SharedSpace = HostSpace;
using SharedHostPinnedSpace = HostSpace;
#endif

inline constexpr bool has_shared_space = true;
inline constexpr bool has_shared_host_pinned_space = true;

// Stands for any memory space, so that one function can take Views of all of them.
class AnonymousSpace {
 public:
  using memory_space = AnonymousSpace;
  using execution_space = DefaultExecutionSpace;
  using device_type = Device<execution_space, AnonymousSpace>;
  using size_type = std::size_t;
  using index_type = std::ptrdiff_t;
  using impl_self = AnonymousSpace;
  // Managed memory is the kind that both the host and a GPU reach.
  static constexpr granum::detail::MemoryKind impl_kind = granum::detail::MemoryKind::managed;
  static constexpr const char* name() { return "Anonymous"; }
};

}  // namespace Kokkos

namespace granum::detail {

using DefaultMemory = Kokkos::DefaultExecutionSpace::memory_space;

// Whether a class is ours. One that a program derives from ours is not.
template <class T>
concept BuiltIn = std::is_same_v<typename T::impl_self, T>;

// True of our memory spaces, and of those that a program derives from them.
template <class Space>
concept HasKind = requires { Space::impl_kind; };

// What a program has declared about a memory space of its own. It is defined in compat/memory_space_access.hpp.
template <class Accessor, class Memory>
struct DeclaredAccess;

// A program's space is reached by its own execution space, and by the other processor if the program declares that.
template <class Space>
inline constexpr MemoryKind kind_of = [] {
  if constexpr (HasKind<Space>)
    return Space::impl_kind;
  else if constexpr (Space::execution_space::impl_on_gpu)
    return DeclaredAccess<Kokkos::HostSpace, Space>::accessible ? MemoryKind::managed : MemoryKind::device;
  else if constexpr (DefaultMemory::execution_space::impl_on_gpu)
    return DeclaredAccess<DefaultMemory, Space>::accessible ? MemoryKind::pinned : MemoryKind::host;
  else
    return MemoryKind::host;
}();

template <class Exec, class Memory>
inline constexpr bool reaches =
    Exec::impl_on_gpu ? detail::gpu_reaches(kind_of<Memory>) : detail::host_reaches(kind_of<Memory>);

template <class Memory>
inline constexpr bool is_anonymous = std::is_same_v<Memory, Kokkos::AnonymousSpace>;

// How two memory spaces relate unless the program declares otherwise. A program's own space relates only to itself.
template <class To, class From>
struct DefaultAccess {
  static constexpr bool assignable = std::is_same_v<To, From> || is_anonymous<To> || is_anonymous<From>;
  static constexpr bool accessible = assignable;
  static constexpr bool deepcopy = assignable;
};
// A View of `To` may point at memory of `From` if both belong to the host, or both to the GPU.
template <HasKind To, HasKind From>
struct DefaultAccess<To, From> {
  static constexpr bool assignable = std::is_same_v<To, From> || is_anonymous<To> || is_anonymous<From> ||
                                     (std::is_same_v<To, Kokkos::HostSpace> && !From::execution_space::impl_on_gpu) ||
                                     (std::is_same_v<To, DefaultMemory> && From::execution_space::impl_on_gpu);
  static constexpr bool accessible = reaches<typename To::execution_space, From> || is_anonymous<To>;
  static constexpr bool deepcopy = true;
};

template <class To, class From>
using AccessOf = std::conditional_t<BuiltIn<To> && BuiltIn<From>, DefaultAccess<To, From>, DeclaredAccess<To, From>>;

template <class To, class From>
inline constexpr bool memory_assignable = AccessOf<To, From>::assignable;

// Where the host keeps its copy of data that lives in `Space`.
template <class Space, class Memory = typename Space::memory_space>
using HostMirrorSpace =
    std::conditional_t<!detail::host_reaches(kind_of<Memory>), Kokkos::HostSpace,
                       std::conditional_t<Space::execution_space::impl_on_gpu,
                                          Kokkos::Device<Kokkos::DefaultHostExecutionSpace, Memory>, Space>>;

}  // namespace granum::detail

namespace Kokkos {

// `accessible` tells whether code that runs in the first space can read and write the second.
template <class Accessor, class Memory>
struct SpaceAccessibility {
  static_assert(is_space_v<Accessor> && is_memory_space_v<Memory>,
                "SpaceAccessibility: give any space and then a memory space");
  static constexpr bool accessible =
      granum::detail::AccessOf<typename Accessor::execution_space::memory_space, Memory>::accessible ||
      granum::detail::is_anonymous<Accessor>;
  static constexpr bool assignable = granum::detail::memory_assignable<typename Accessor::memory_space, Memory>;
  static constexpr bool deepcopy = granum::detail::AccessOf<typename Accessor::memory_space, Memory>::deepcopy;
  using space = std::conditional_t<accessible && !std::is_same_v<typename Accessor::memory_space, Memory>,
                                   Device<typename Accessor::execution_space, Memory>, Accessor>;
};

}  // namespace Kokkos

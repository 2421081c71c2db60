// C-style allocation in any memory space.
#pragma once

#include <granum/space/allocator.hpp>

namespace Kokkos {

// Allocates bytes that are not initialized. Free them with kokkos_free, for the same space.
template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_malloc(std::string_view label, std::size_t bytes) {
  using Memory = typename Space::memory_space;
  constexpr auto kind = granum::detail::kind_of<Memory>;
  granum::detail::wait_to_allocate(kind, label);
  return granum::detail::allocate_raw({kind}, label, bytes, granum::detail::allocator_for<Memory>());
}

template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_malloc(std::size_t bytes) {
  return Kokkos::kokkos_malloc<Space>("no-label", bytes);
}

// Moves the bytes to a new allocation of this size, as far as they fit.
template <class Space = DefaultExecutionSpace::memory_space>
void* kokkos_realloc(void* data, std::size_t bytes) {
  using Memory = typename Space::memory_space;
  const auto copy = granum::detail::own_copy<Memory, Memory, typename Memory::execution_space>(nullptr);
  return granum::detail::reallocate_raw(granum::detail::kind_of<Memory>, data, bytes,
                                        granum::detail::allocator_for<Memory>(), copy);
}

template <class Space = DefaultExecutionSpace::memory_space>
void kokkos_free(void* data) {
  granum::detail::free_raw(granum::detail::kind_of<typename Space::memory_space>, data);
}

}  // namespace Kokkos

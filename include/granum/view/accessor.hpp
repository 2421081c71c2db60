// A View's accessor and data handle, as an mdspan has them. View itself reaches its elements without either.
#pragma once

#include <concepts>
#include <string>

#include <granum/mdspan/mdspan.hpp>
#include <granum/view/atomic_reference.hpp>
#include <granum/view/traits.hpp>

namespace granum::detail::adl_barrier {

// A pointer that keeps its allocation alive.
template <class T>
struct DataHandle {
  KOKKOS_FUNCTION DataHandle(T* data = nullptr, const Reference& owner = {}) : impl_data(data), impl_owner(owner) {}
  template <std::same_as<std::remove_const_t<T>> U>
  KOKKOS_FUNCTION DataHandle(const DataHandle<U>& other) : DataHandle(other.get(), other.impl_owner) {}

  KOKKOS_FUNCTION T* get() const { return impl_data; }
  KOKKOS_FUNCTION explicit operator T*() const { return impl_data; }
  KOKKOS_FUNCTION DataHandle operator+(std::size_t offset) const { return {impl_data + offset, impl_owner}; }
  int use_count() const { return detail::use_count(impl_owner.get()); }
  std::string get_label() const { return detail::label_of(impl_owner.get()); }

  T* impl_data;
  Reference impl_owner;
};

// Whether the accessor names a memory space, whose data cannot be taken for that of `Memory`.
template <class Accessor, class Memory>
concept AccessesOtherMemory =
    requires { typename Accessor::memory_space; } && (!memory_assignable<Memory, typename Accessor::memory_space>);

template <class T, class Memory, class Traits>
struct ViewAccessor {
  using element_type = T;
  using memory_space = Memory;
  using memory_traits = Traits;
  using offset_policy = ViewAccessor<T, Memory, Kokkos::MemoryTraits<Traits::impl_value & ~unsigned{Kokkos::Aligned}>>;
  using reference = std::conditional_t<Traits::is_atomic, AtomicReference<T>, T&>;
  using data_handle_type = std::conditional_t<Traits::is_unmanaged, T*, DataHandle<T>>;

  ViewAccessor() = default;
  template <std::convertible_to<Kokkos::default_accessor<T>> Other>
    requires(!AccessesOtherMemory<Other, Memory>)
  KOKKOS_FUNCTION constexpr ViewAccessor(const Other&) {}
  template <class U>
    requires std::is_convertible_v<T (*)[], U (*)[]>
  KOKKOS_FUNCTION constexpr operator Kokkos::default_accessor<U>() const {
    return {};
  }

  KOKKOS_FUNCTION reference access(const data_handle_type& data, std::size_t i) const {
    return reference(static_cast<T*>(data)[i]);
  }
  KOKKOS_FUNCTION data_handle_type offset(const data_handle_type& data, std::size_t i) const { return data + i; }
};

}  // namespace granum::detail::adl_barrier

namespace Kokkos::Experimental {

template <class T, class Space = DefaultExecutionSpace, class Traits = MemoryTraits<>>
using Accessor = granum::detail::ViewAccessor<T, typename Space::memory_space, Traits>;

}  // namespace Kokkos::Experimental

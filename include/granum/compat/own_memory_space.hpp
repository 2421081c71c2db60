// Supports a memory space that a program defines, as YAKL does for its pool. The program says who reaches the memory by
// specializing Kokkos::Impl::MemorySpaceAccess, and may say how to copy it by specializing Kokkos::Impl::DeepCopy.
#pragma once

#include <granum/compat/memory_space_access.hpp>
#include <granum/runtime/bad_alloc.hpp>
#include <granum/runtime/copy.hpp>
#include <granum/space/allocator.hpp>

// In Kokkos these declare and instantiate the space's allocation record. Ours is no template, so they only check.
#define KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(...) \
  static_assert(::Kokkos::is_memory_space_v<__VA_ARGS__>, \
                "a memory space must name itself; add `using memory_space = " #__VA_ARGS__ ";` to the class")
#define KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_SPECIALIZATION(...) \
  KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(__VA_ARGS__)
#define KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(...) \
  KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(__VA_ARGS__)
#define KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(...) \
  KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(__VA_ARGS__)

namespace Kokkos::Impl {

[[noreturn]] inline void throw_bad_alloc(std::string_view space, std::size_t bytes, std::string_view label) {
  throw Experimental::BadAlloc(space, bytes, label);
}

// Constructing one copies the bytes. A program's specialization usually forwards to that of two built-in spaces.
template <class To, class From, class Exec = typename To::execution_space, class Enable = void>
struct DeepCopy {
  using impl_self = DeepCopy;
  DeepCopy(void* to, const void* from, std::size_t bytes) { copy({Exec().impl_handle(), false}, to, from, bytes); }
  DeepCopy(const Exec& exec, void* to, const void* from, std::size_t bytes) {
    copy({exec.impl_handle(), true}, to, from, bytes);
  }

 private:
  static void copy(granum::detail::InstanceChoice choice, void* to, const void* from, std::size_t bytes) {
    granum::detail::copy_bytes(choice, {to, 1, granum::detail::kind_of<To>, nullptr, 1, {bytes}, {1}},
                               {const_cast<void*>(from), 1, granum::detail::kind_of<From>, nullptr, 1, {bytes}, {1}});
  }
};

}  // namespace Kokkos::Impl

namespace granum::detail {

// Calls the fullest form of allocate and deallocate that the space has. The reference asks only for the shortest.
// nvcc 12.2 takes any requirement on a data member as met, so those here have parameters.
template <class Space, class Exec = typename Space::execution_space>
class AllocatorOf final : public Allocator {
 public:
  explicit AllocatorOf(const Space& space, const Exec* exec = nullptr) : space_(space), exec_(exec) {}
  operator const Allocator*() const { return this; }

  const char* name() const override { return space_.name(); }
  void* allocate(const char* label, std::size_t bytes) const override {
    if constexpr (requires(const Space& space, const Exec& exec) { space.allocate(exec, label, bytes, bytes); })
      if (exec_ != nullptr) return space_.allocate(*exec_, label, bytes, bytes);
    if constexpr (requires(const Space& space) { space.allocate(label, bytes, bytes); })
      return space_.allocate(label, bytes, bytes);
    else
      return space_.allocate(bytes);
  }
  void deallocate([[maybe_unused]] const char* label, void* data, std::size_t bytes) const override {
    if constexpr (requires(const Space& space) { space.deallocate(label, data, bytes, bytes); })
      space_.deallocate(label, data, bytes, bytes);
    else
      space_.deallocate(data, bytes);
  }
  Allocator* clone() const override { return new AllocatorOf(space_); }

 private:
  Space space_;
  const Exec* exec_;
};

template <class Space>
struct OwnSpace {
  template <class Given, class Exec>
  static auto allocator([[maybe_unused]] const Given& given, [[maybe_unused]] const Exec& exec) {
    if constexpr (!std::is_same_v<Given, Space>)
      return allocator(Space(), exec);
    else if constexpr (Kokkos::is_execution_space_v<Exec>)
      return AllocatorOf<Space, Exec>(given, &exec);
    else
      return AllocatorOf<Space>(given);
  }

  // Where the program has not specialized DeepCopy, the library copies as it does between its own spaces.
  template <class From, class Exec>
  static ByteCopy copy_from(const Exec* exec) {
    using Ordered = Kokkos::Impl::DeepCopy<Space, From, Exec>;
    using Blocking = Kokkos::Impl::DeepCopy<Space, From>;
    if (exec != nullptr ? BuiltIn<Ordered> : BuiltIn<Blocking>) return {};
    const auto run = [](const void* instance, void* to, const void* from, std::size_t bytes) {
      if (instance != nullptr)
        (void)Ordered(*static_cast<const Exec*>(instance), to, from, bytes);
      else
        (void)Blocking(to, from, bytes);
    };
    return {run, exec};
  }
};

}  // namespace granum::detail

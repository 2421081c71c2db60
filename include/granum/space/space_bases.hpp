// What all memory spaces share, and what all execution spaces share.
#pragma once

#include <granum/runtime/memory.hpp>
#include <granum/space/concepts.hpp>
#include <granum/space/layouts.hpp>
#include <granum/space/scratch.hpp>

namespace granum::detail::adl_barrier {

template <class Self, MemoryKind Kind, class Size>
class MemorySpaceBase {
 public:
  using memory_space = Self;
  using size_type = Size;
  using index_type = std::make_signed_t<Size>;
  using impl_self = Self;
  static constexpr MemoryKind impl_kind = Kind;

  void* allocate(std::size_t bytes) const { return allocate("[unlabeled]", bytes); }
  void* allocate(const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    return allocate_raw({Kind}, label, bytes);
  }
  template <Kokkos::ExecutionSpace Exec>
  void* allocate(const Exec& exec, std::size_t bytes) const {
    return allocate(exec, "[unlabeled]", bytes);
  }
  template <Kokkos::ExecutionSpace Exec>
  void* allocate(const Exec& exec, const char* label, std::size_t bytes, std::size_t /*logical_bytes*/ = 0) const {
    return detail::allocate_raw({Kind, detail::device_of(exec.impl_handle())}, label, bytes);
  }

  void deallocate(void* data, std::size_t /*bytes*/) const { free_raw(Kind, data); }
  void deallocate(const char* /*label*/, void* data, std::size_t /*bytes*/, std::size_t /*logical_bytes*/ = 0) const {
    free_raw(Kind, data);
  }
};

template <class Self, Backend Kind, class Memory, class Layout, class Size>
class ExecutionSpaceBase {
 public:
  using execution_space = Self;
  using memory_space = Memory;
  using array_layout = Layout;
  using scratch_memory_space = Kokkos::ScratchMemorySpace<Self>;
  using size_type = Size;
  using index_type = std::make_signed_t<Size>;

  ExecutionSpaceBase() = default;
  explicit ExecutionSpaceBase(Reference instance) : instance_(static_cast<Reference&&>(instance)) {}

  // It describes the default instance, because programs also call it without one. granum::concurrency takes any.
  static int concurrency() { return detail::concurrency({Kind}); }

  // Waits for all the work that this instance has been given.
  void fence(std::string_view label = "Kokkos::fence: Unnamed Instance Fence") const {
    detail::fence(impl_handle(), label);
  }
  void print_configuration(std::ostream& out, bool verbose = false) const {
    detail::describe(impl_handle(), out, verbose);
  }

  friend bool operator==(const Self& a, const Self& b) { return a.instance_.get() == b.instance_.get(); }

  static constexpr bool impl_on_gpu = Kind == Backend::gpu;
  static constexpr auto impl_device_type = static_cast<std::uint32_t>(Kind);
  InstanceHandle impl_handle() const { return {Kind, instance_.get()}; }
  const Reference& impl_instance() const { return instance_; }
  std::uint32_t impl_tool_id() const { return detail::tool_id(impl_handle()); }
  std::uint32_t impl_instance_id() const { return impl_tool_id() & ((1U << instance_id_bits) - 1); }

 private:
  Reference instance_;
};

}  // namespace granum::detail::adl_barrier

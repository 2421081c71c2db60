// Labelled allocations: those that Views share by counting references, and the raw ones of kokkos_malloc.
#include "memory/allocation.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include <granum/base/failure.hpp>
#include <granum/runtime/activity.hpp>
#include <granum/runtime/bad_alloc.hpp>
#include <granum/runtime/copy.hpp>
#include <granum/runtime/startup.hpp>
#include <granum/space/spaces.hpp>
#include <granum/utility/divisor.hpp>

#include "checked/checked.hpp"
#include "gpu/device.hpp"
#include "host/workers.hpp"

namespace granum::detail {
namespace {

// A program's memory space may hand out what it got from another space, so allocations can share an address. The
// newest is then freed first.
struct RawAllocation {
  std::unique_ptr<Allocation> allocation;
  std::unique_ptr<RawAllocation> older;
};

struct RawAllocations {
  std::mutex mutex;
  std::unordered_map<void*, RawAllocation> by_address;
};

// Never destroyed, because a static destructor may still call kokkos_free.
RawAllocations& raw() {
  static RawAllocations& instance = *new RawAllocations;
  return instance;
}

// The caller holds the mutex.
auto find_raw(MemoryKind kind, void* data, const char* operation) {
  const auto found = raw().by_address.find(data);
  if (found == raw().by_address.end())
    fail("%s: %p is not a live allocation of %s memory; pass what kokkos_malloc returned, and free it once", operation,
         data, space_name(kind));
  return found;
}

ReportedMemory reported(const Allocation& allocation) {
  return {space_name(allocation.block.place.kind), allocation.label.c_str(), allocation.block.data};
}

// Waits like Kokkos::fence, but is not reported to tools. Within a host kernel it does nothing.
void wait_for_all(std::string_view label) {
  if (in_host_kernel()) return;
  for (const Backend backend : host::backends) host::fence_all(backend);
  fence_gpus(label);
}

// Kokkos waits where this function and the next do, and programs rely on that, knowingly or not.
Block acquire_after_waits(const BlockRequest& request, std::string_view label) {
  const checked::IncidentalWaits incidental;
  if (request.place.kind == MemoryKind::managed) wait_for_all(label);
  return acquire_block(request, label);
}

void wait_before_freeing(MemoryKind kind, std::string_view label) noexcept {
  const checked::IncidentalWaits incidental;
  if (kind == MemoryKind::host || kind == MemoryKind::managed) wait_or_warn([&] { wait_for_all(label); });
  if (kind != MemoryKind::host) wait_to_free();
}

// Like Kokkos, this waits for nothing and tells tools nothing: both are left to the program's space.
Block acquire_from(const Allocator& allocator, const BlockRequest& request, const std::string& label) {
  // Sizes are whole words, for atomic operations on the last bytes, and an empty View has an address too.
  const std::size_t bytes = round_up(std::max<std::size_t>(request.bytes, 1), sizeof(std::uint64_t));
  void* const data = request.bytes <= PTRDIFF_MAX ? allocator.allocate(label.c_str(), bytes) : nullptr;
  if (data == nullptr) throw Kokkos::Experimental::BadAlloc(allocator.name(), request.bytes, label);
  if constexpr (is_checked)
    if (gpu_reaches(request.place.kind)) checked::admit(data, bytes);
  return {data, data, bytes, request.place};
}

void release_to(const Allocator& allocator, const Block& block, const std::string& label) {
  if constexpr (is_checked)
    if (checked::is_admitted(block.data)) {
      // On a GPU this memory would be the vendor's, and freeing it would wait.
      wait_to_free();
      checked::expel(block.data);
    }
  allocator.deallocate(label.c_str(), block.data, block.capacity);
}

}  // namespace

const char* space_name(MemoryKind kind) noexcept {
  switch (kind) {
    case MemoryKind::device:
      return Kokkos::DefaultExecutionSpace::memory_space::name();
    case MemoryKind::managed:
      return Kokkos::SharedSpace::name();
    case MemoryKind::pinned:
      return Kokkos::SharedHostPinnedSpace::name();
    case MemoryKind::host:
      break;
  }
  return Kokkos::HostSpace::name();
}

Allocation::Allocation(const BlockRequest& request, std::string_view name, const Allocator* from)
    : label(name),
      bytes(request.bytes),
      allocator(from != nullptr ? from->clone() : nullptr),
      block(from != nullptr ? acquire_from(*from, request, label) : acquire_after_waits(request, name)) {
  label_text = label.c_str();
  if (allocator != nullptr) return;
  if constexpr (is_checked) checked::watch(block.data, bytes, label);
  if (tools_listening) report_allocation(reported(*this), bytes);
}

Allocation::~Allocation() {
  if constexpr (is_checked)
    if (allocator == nullptr) checked::unwatch(block.data);
  if (destroy_elements) destroy_elements();
  if (allocator != nullptr) {
    release_to(*allocator, block, label);
    return;
  }
  if (tools_listening) report_deallocation(reported(*this), bytes);
  wait_before_freeing(block.place.kind, label);
  release_block(block);
}

void wait_to_allocate([[maybe_unused]] MemoryKind kind, [[maybe_unused]] std::string_view label) {
  if constexpr (has_gpu)
    if (kind == MemoryKind::device) {
      require_initialized("allocating", label);
      const checked::IncidentalWaits incidental;
      gpu::fence({Backend::gpu}, label);
    }
}

Allocated allocate(Place place, std::string_view label, std::size_t bytes, std::size_t alignment, bool filled,
                   const Allocator* allocator) {
  require_initialized("allocating", label);
  auto* allocation = new Allocation({place, bytes, alignment, filled}, label, allocator);
  return {Reference(allocation), allocation->block.data};
}

const char* label_of(const Counted* owner) noexcept {
  return owner != nullptr ? static_cast<const Allocation*>(owner)->label.c_str() : "";
}

int device_holding(const Counted* owner) noexcept {
  const int device = owner != nullptr ? static_cast<const Allocation*>(owner)->block.place.device : -1;
  return device >= 0 ? device : Kokkos::device_id();
}

void* allocate_raw(Place place, std::string_view label, std::size_t bytes, const Allocator* allocator) {
  require_initialized("allocating", label);
  if (bytes == 0) return nullptr;
  auto allocation = std::make_unique<Allocation>(BlockRequest{place, bytes}, label, allocator);
  void* const data = allocation->block.data;
  const std::lock_guard lock(raw().mutex);
  RawAllocation& entry = raw().by_address[data];
  auto older = entry.allocation != nullptr ? std::make_unique<RawAllocation>(std::exchange(entry, {})) : nullptr;
  entry = {.allocation = std::move(allocation), .older = std::move(older)};
  return data;
}

void free_raw(MemoryKind kind, void* data) {
  if (data == nullptr) return;
  // This is declared first, so that it is freed after the lock is released.
  std::unique_ptr<Allocation> allocation;
  const std::lock_guard lock(raw().mutex);
  const auto found = find_raw(kind, data, "kokkos_free");
  allocation = std::move(found->second.allocation);
  if (const auto older = std::move(found->second.older))
    found->second = std::move(*older);
  else
    raw().by_address.erase(found);
}

void* reallocate_raw(MemoryKind kind, void* data, std::size_t bytes, const Allocator* allocator, ByteCopy copy) {
  if (data == nullptr) return allocate_raw({kind}, "no-label", bytes, allocator);
  const Allocation& old = [&]() -> const Allocation& {
    const std::lock_guard lock(raw().mutex);
    return *find_raw(kind, data, "kokkos_realloc")->second.allocation;
  }();
  const Place place = old.block.place;
  void* const moved = allocate_raw(place, old.label, bytes, old.allocator.get());
  const ViewDescriptor from{data, 1, place.kind, &old, 1, {std::min(bytes, old.bytes)}, {1}};
  ViewDescriptor to = from;
  to.data = moved;
  try {
    copy_elements({}, to, from, {}, false, copy);
  } catch (...) {
    free_raw(kind, moved);
    throw;
  }
  free_raw(kind, data);
  return moved;
}

}  // namespace granum::detail

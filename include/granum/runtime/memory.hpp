// Allocation, for every memory space.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <granum/runtime/instance.hpp>

namespace granum {

struct MemoryUse {
  std::size_t free;    // what the system could still give, not counting `cached`
  std::size_t used;    // held by Views, kokkos_malloc and the library's own buffers
  std::size_t cached;  // freed by the program and kept for reuse
};

// Bounds the freed memory that is kept for reuse, on the host and on each GPU. 0 turns the cache off.
void set_cache_limit(std::size_t bytes);
// Returns all cached memory to the system.
void trim_cache();

}  // namespace granum

namespace granum::detail {

enum class MemoryKind : std::uint8_t { host, device, managed, pinned };

KOKKOS_FUNCTION constexpr bool host_reaches(MemoryKind kind) { return kind != MemoryKind::device; }
KOKKOS_FUNCTION constexpr bool gpu_reaches(MemoryKind kind) { return kind != MemoryKind::host; }

const char* space_name(MemoryKind kind) noexcept;

struct Place {
  MemoryKind kind = MemoryKind::host;
  int device = -1;  // -1 is the default device
};

// Every allocation starts at a multiple of this.
inline constexpr std::size_t minimum_alignment = KOKKOS_MEMORY_ALIGNMENT;

// A memory space that a program defines. Where a pointer to one is null, the library's own memory is meant.
struct Allocator {
  virtual ~Allocator() = default;
  virtual const char* name() const = 0;
  virtual void* allocate(const char* label, std::size_t bytes) const = 0;
  virtual void deallocate(const char* label, void* data, std::size_t bytes) const = 0;
  // A new copy of the space, for an allocation to keep until it is freed.
  virtual Allocator* clone() const = 0;
};

// A program's way to copy bytes between two memory spaces. With no `run`, the library copies them.
struct ByteCopy {
  void (*run)(const void* exec, void* to, const void* from, std::size_t bytes) = nullptr;
  const void* exec = nullptr;  // the instance, or null if the program named none
};

// These manage memory that the caller frees. The library remembers its size, place and label.
void* allocate_raw(Place place, std::string_view label, std::size_t bytes, const Allocator* allocator = nullptr);
void* reallocate_raw(MemoryKind kind, void* data, std::size_t bytes, const Allocator* allocator, ByteCopy copy);
void free_raw(MemoryKind kind, void* data);

// Waits for the default GPU instance if `kind` is device memory, as Kokkos does when it allocates without an instance.
void wait_to_allocate(MemoryKind kind, std::string_view label);

// Memory that its last Reference frees. Host memory that is about to be `filled` may get huge pages.
struct Allocated {
  Reference owner;
  void* data;
};
Allocated allocate(Place place, std::string_view label, std::size_t bytes, std::size_t alignment, bool filled = false,
                   const Allocator* allocator = nullptr);

// Returns an empty string for a null `owner`.
const char* label_of(const Counted* owner) noexcept;
// The GPU whose memory `owner` is, or the default one.
int device_holding(const Counted* owner) noexcept;

MemoryUse memory_use(Place place);

}  // namespace granum::detail

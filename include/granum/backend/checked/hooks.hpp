// What the headers tell the Checked back end beyond the loads and stores that the compiler reports.
#pragma once

#include <cstddef>
#include <cstdint>

#include <granum/config.hpp>

#ifdef __SANITIZE_THREAD__
#define GRANUM_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define GRANUM_THREAD_SANITIZER
#endif
#endif

#ifdef KOKKOS_ENABLE_CHECKED
#define GRANUM_IF_CHECKED(...) __VA_ARGS__
// Leaves a hot function uninstrumented. It must not touch the program's data, nor call the program's code, which the
// compiler might inline into it.
#define GRANUM_UNWATCHED __attribute__((no_sanitize("thread")))
#ifdef GRANUM_THREAD_SANITIZER
#include <granum/base/checked_copies.hpp>
#elif !defined(GRANUM_BUILDING_LIBRARY)
// This is no #error, because configure scripts look for headers by preprocessing them without flags.
static_assert(false, "Checked would not see this file: link its target to Kokkos::kokkos, or use pkg-config granum");
#endif
#else
#define GRANUM_IF_CHECKED(...)
#define GRANUM_UNWATCHED
#endif

namespace granum::detail {

inline constexpr bool is_checked = GRANUM_IF_CHECKED(true ||) false;

struct ViewDescriptor;

namespace checked {

#ifdef KOKKOS_ENABLE_CHECKED

struct ThreadState;

// A range of addresses.
struct Window {
  [[gnu::always_inline]] bool holds(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) < bytes;
  }

  const char* start;
  std::size_t bytes;
};

// What the calling host thread is emulating at the moment.
struct Context {
  ThreadState* thread;  // the GPU thread or the copy that is running; null in host code
  bool quiet;           // whether accesses are ignored
  Window own;           // the running kernel's stacks and arguments, which need no check
};
[[gnu::tls_model("initial-exec")]] extern __thread Context context;

[[gnu::always_inline]] inline bool in_kernel() noexcept { return context.thread != nullptr; }

// Counts as a release and then an acquire by the calling GPU thread.
void memory_fence() noexcept;

// Makes everything in a scope count as one atomic operation on `bytes` at `address`. If it `adds`, the target is taken
// for a sum, which may be read only after a barrier or a fence. Any other operation may implement a lock or a flag.
class AtomicScope {
 public:
  AtomicScope(const volatile void* address, std::size_t bytes, bool adds, bool needs_old_value) noexcept;
  ~AtomicScope();
  AtomicScope(const AtomicScope&) = delete;
  AtomicScope& operator=(const AtomicScope&) = delete;

 private:
  bool was_quiet_;
};

// These enclose a nested parallel_for and a single, so that Checked can follow the locals that the loop changes.
struct NestedLoop {
  NestedLoop(const void* functor, std::size_t bytes, bool by_threads, bool by_lanes) noexcept;
  ~NestedLoop();
  NestedLoop(const NestedLoop&) = delete;
  NestedLoop& operator=(const NestedLoop&) = delete;

  Window body;
  const void* code;
  bool spans_threads;
  bool spans_lanes;
  const NestedLoop* outer;
  int depth;
};
struct SingleScope {
  SingleScope() noexcept;
  ~SingleScope();
  SingleScope(const SingleScope&) = delete;
  SingleScope& operator=(const SingleScope&) = delete;
};

#endif

// Every build declares the rest, so that callers can use `if constexpr (is_checked)`.

// A memmove that may copy unwritten bytes. They then count as unwritten in `to` as well.
void copy_bytes(void* to, const void* from, std::size_t bytes) noexcept;
// Reports a finding if the bytes were never written, or are stale.
void require_written(const void* address, std::size_t bytes) noexcept;

// Says that the two would be one array in a build with no GPU. Unless the mirror `is_filled`, it starts out stale.
void pair_mirror(const ViewDescriptor& mirror, const ViewDescriptor& view, bool is_filled) noexcept;

// A kernel has locked a slot of a random pool or of a UniqueToken, or has unlocked it.
void note_taken(const void* slot, bool is_token) noexcept;
void note_returned(const void* slot) noexcept;

// The label of the allocation that holds `address`.
const char* label_at(const void* address) noexcept;

// Report an index outside the View at `data`, an element in a memory space that the caller cannot reach, and a View
// whose address is null or misaligned. They end the program, unless the settings say to go on.
void report_index(const void* data, int rank, const std::ptrdiff_t* index, const std::size_t* extent) noexcept;
void report_wrong_side(const volatile void* element) noexcept;
void report_address(const volatile void* data) noexcept;

}  // namespace checked
}  // namespace granum::detail

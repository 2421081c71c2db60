// What the rest of the library tells the Checked back end. Call these under `if constexpr (is_checked)`.
#pragma once

#include <granum/runtime/copy.hpp>

#include "gpu/vendor.hpp"
#include "planning/launch.hpp"

namespace granum::detail::checked {

void read_settings();

// Starts checking the block at `data`, which now holds one of the program's allocations. All of it is unwritten.
void watch(void* data, std::size_t bytes, std::string_view label);
// Gives that allocation a View's shape, so that reports can name an index.
void describe(const ViewDescriptor& view);

// Call this before that allocation's elements are destroyed.
void unwatch(const void* data) noexcept;

// Lets kernels touch a block that a program's own memory space says a GPU reaches, until it is expelled. A block from
// one of our spaces needs no admitting, and stays watched. Any other is not checked.
void admit(const void* data, std::size_t bytes);
bool is_admitted(const void* address);
void expel(const void* data);

// Ends the program if the caller is inside a kernel.
void require_host(const char* operation, std::string_view label);

// These report a launch that Kokkos refuses on a GPU, although Granum finds a shape for it.
void check_launch(const Box& box, std::string_view label);
void check_launch(const League& league, const gpu::LaunchTarget& target, int vector_length);

namespace advice {
// A fence that the program or the library makes.
void note_fence(std::string_view label);
}  // namespace advice

// The line of the program that is calling the library, as "  at file:line", or nothing if that is unknown.
std::string callers_place();

// Marks the waits in a scope as ones that Kokkos happens to make. In strict mode they order nothing.
class IncidentalWaits {
 public:
  IncidentalWaits() {
    if constexpr (is_checked) ++depth;
  }
  ~IncidentalWaits() {
    if constexpr (is_checked) --depth;
  }
  IncidentalWaits(const IncidentalWaits&) = delete;
  IncidentalWaits& operator=(const IncidentalWaits&) = delete;

  static inline thread_local int depth = 0;
};

// Encloses the whole of a copy that the program asked for, however many parts and stages it takes. `stream` is that of
// the instance which the program named, if that is on a GPU.
class ProgramsCopy {
 public:
  ProgramsCopy(const CopyPlan& plan, gpu::vendor::Stream stream) : plan_(plan), stream_(stream) {
    if constexpr (is_checked) begin();
  }
  ~ProgramsCopy() {
    if constexpr (is_checked) end();
  }
  ProgramsCopy(const ProgramsCopy&) = delete;
  ProgramsCopy& operator=(const ProgramsCopy&) = delete;

 private:
  void begin();
  void end();

  const CopyPlan& plan_;
  gpu::vendor::Stream stream_;
  bool is_sync_ = false;
};

// Checks a copy as a whole, from its plan, and ignores the accesses of the code that carries it out in this scope.
// With no `stream` the calling thread does the copy; otherwise the kernels that it launches on that stream do.
// `by_elements` says that the elements are assigned or converted, not copied as bytes.
class CopyScope {
 public:
  CopyScope(const CopyPlan& plan, bool by_elements, gpu::vendor::Stream stream = nullptr)
      : plan_(plan), by_elements_(by_elements), stream_(stream) {
    if constexpr (is_checked) begin();
  }
  ~CopyScope() {
    if constexpr (is_checked) end();
  }
  CopyScope(const CopyScope&) = delete;
  CopyScope& operator=(const CopyScope&) = delete;

 private:
  void begin();
  void end();

  const CopyPlan& plan_;
  bool by_elements_;
  gpu::vendor::Stream stream_;
  bool was_quiet_ = false;
};

}  // namespace granum::detail::checked

// How the library tells a tool what it does. With no tool listening, each report costs one branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <granum/runtime/shapes.hpp>

namespace granum::detail {

// True while any hook is set. Hooks change only while no other thread is in the library.
extern bool tools_listening;

enum class Activity { parallel_for, parallel_reduce, parallel_scan, fence };

// Returns this function's signature as the compiler prints it, from which the library extracts the name of the type.
// The function's address tells apart two lambdas that have the same name.
template <class Named>
const char* signature_naming() {
  return __PRETTY_FUNCTION__;
}

using TypeNamer = const char* (*)();

// Reports the beginning of a kernel or fence when it is constructed, and the end when it is destroyed.
class ScopedActivity {
 public:
  ScopedActivity(Activity activity, std::string_view label, std::uint32_t device_id);
  // A kernel with no label is named after its functor and work tag, which are given as signature_naming<Type>.
  ScopedActivity(Activity activity, const Dispatch& dispatch, TypeNamer functor = nullptr, TypeNamer tag = nullptr);
  ~ScopedActivity();
  ScopedActivity(const ScopedActivity&) = delete;
  ScopedActivity& operator=(const ScopedActivity&) = delete;

 private:
  Activity activity_;
  bool reported_;
  std::uint64_t id_ = 0;
};

// A block of memory as a tool sees it.
struct ReportedMemory {
  const char* space;
  const char* label;
  const void* data;
};

// Callers test tools_listening first.
void report_allocation(const ReportedMemory& memory, std::size_t bytes);
void report_deallocation(const ReportedMemory& memory, std::size_t bytes);
void report_copy_begin(const ReportedMemory& to, const ReportedMemory& from, std::size_t bytes, InstanceHandle handle);
void report_copy_end();

}  // namespace granum::detail

// A span is one kernel, copy, region or fence that the profiler has timed.
#pragma once

#include <cstdint>
#include <string>

namespace granum::detail::profile {

enum class Kind { parallel_for, parallel_reduce, parallel_scan, copy, region, fence };
inline constexpr const char* kind_names[] = {"for", "reduce", "scan", "copy", "region", "fence"};

struct Node;

struct Span {
  Kind kind;
  std::string name;
  std::uint32_t instance;  // its tool id; a region has none
  unsigned thread;         // the host thread that began it
  double start;            // seconds since the library started
  double seconds = 0;
  Node* node = nullptr;  // where it counts, or null if it is a part of a kernel or copy
};

// These take the tool id of an instance.
bool is_gpu_instance(std::uint32_t instance);
const char* backend_name(std::uint32_t instance);

}  // namespace granum::detail::profile

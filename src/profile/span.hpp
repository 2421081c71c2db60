// One thing that the profiler has timed.
#pragma once

#include <cstdint>
#include <string>

namespace granum::detail::profile {

enum class Kind { parallel_for, parallel_reduce, parallel_scan, copy, region, fence };
inline constexpr const char* kind_names[] = {"for", "reduce", "scan", "copy", "region", "fence"};

struct Span {
  Kind kind;
  std::string name;
  std::uint32_t instance;  // its tool id; a region has none
  unsigned thread;         // the host thread that began it
  double start;            // seconds since the library started
  double seconds = 0;
};

// The back end of a tool id.
const char* backend_of(std::uint32_t instance);

}  // namespace granum::detail::profile

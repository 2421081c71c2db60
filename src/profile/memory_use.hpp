// The profiler's totals of the memory that a program holds and copies.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace granum::detail::profile {

// The copies from one memory space to another.
struct Traffic {
  std::uint64_t calls = 0;
  std::uint64_t bytes = 0;
};

struct SpaceUse {
  static constexpr std::size_t max_views = 5;

  void allocate(const char* label, std::uint64_t size) {
    bytes += size;
    peak = std::max(peak, bytes);
    const auto same = std::ranges::find_if(largest, [&](const auto& view) { return view.second == label; });
    if (same != largest.end())
      same->first = std::max(same->first, size);
    else
      largest.emplace_back(size, label);
    std::ranges::sort(largest, std::greater());
    largest.resize(std::min(largest.size(), max_views));
  }
  // The block may have been made while the tools were paused.
  void deallocate(std::uint64_t size) { bytes -= std::min(bytes, size); }

  std::uint64_t bytes = 0;
  std::uint64_t peak = 0;
  std::vector<std::pair<std::uint64_t, std::string>> largest;  // bytes and label, largest first
};

using TrafficByRoute = std::map<std::pair<std::string, std::string>, Traffic>;  // from and to
using UseBySpace = std::map<std::string, SpaceUse>;

}  // namespace granum::detail::profile

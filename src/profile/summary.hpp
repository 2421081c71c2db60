// The profiler's totals, and the report that prints them.
#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "gpu/specializer.hpp"
#include "profile/span.hpp"

namespace granum::detail::profile {

class Summary {
 public:
  void add(const Span& span);
  void add_copy(const std::string& from_space, const std::string& to_space, std::uint64_t bytes);
  void allocate(const std::string& space, const char* label, std::uint64_t bytes);
  void deallocate(const std::string& space, std::uint64_t bytes);

  std::string text() const;

 private:
  struct Total {
    std::uint64_t count = 0;
    double amount = 0;  // seconds or bytes
  };
  struct Memory {
    std::uint64_t bytes = 0;
    std::uint64_t peak = 0;
    std::vector<std::pair<std::uint64_t, std::string>> largest;  // bytes and label, largest first
  };

  std::string table(const char* title, Kind first, Kind last) const;

  std::map<std::tuple<Kind, std::string_view, std::string>, Total> times_;  // by kind, back end and name
  std::map<std::string, Total> moved_;
  std::map<std::string, Memory> memory_;
};

std::string text_of(const std::vector<gpu::specializer::Outcome>& outcomes);

}  // namespace granum::detail::profile

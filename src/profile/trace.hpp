// Writes a timeline in the Trace Event format, which Perfetto opens.
#pragma once

#include <fstream>
#include <set>

#include "profile/span.hpp"

namespace granum::detail::profile {

// Spans go straight to the file, so that a long run takes no more memory than a short one.
class Trace {
 public:
  Trace(std::string path, int rank);
  ~Trace();
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  void add(const Span& span);

 private:
  std::string path_;
  int rank_;
  std::ofstream file_;
  std::set<std::uint32_t> tracks_;
};

}  // namespace granum::detail::profile

// Writes a timeline in the Trace Event format, which Perfetto opens.
#pragma once

#include <set>

#include "profile/output_file.hpp"
#include "profile/span.hpp"

namespace granum::detail::profile {

// Spans go straight to the file, so that a long run takes no more memory than a short one.
class Trace {
 public:
  Trace(const std::filesystem::path& path, std::optional<int> rank);
  ~Trace();
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  void add(const Span& span);

 private:
  int rank_;
  OutputFile file_;
  std::set<std::uint32_t> tracks_;
};

}  // namespace granum::detail::profile

// Findings in SARIF 2.1.0, which code hosts show beside the source.
#pragma once

#include <string>

#include "checked/message.hpp"

namespace granum::detail::checked {

// Many processes may add to one file, as the ranks and the tests of a CI job do. It is complete after each finding.
class SarifFile {
 public:
  // Creates it with no findings, unless it exists. A file that cannot be used ends the program.
  explicit SarifFile(const std::string& path);
  void add(const Description& description) const;

 private:
  void insert(const std::string& result) const;

  std::string path_;
};

}  // namespace granum::detail::checked

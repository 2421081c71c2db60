// The findings that the user has chosen not to see.
#pragma once

#include <string>
#include <vector>

#include "checked/message.hpp"

namespace granum::detail::checked {

class Suppressions {
 public:
  // Reads a suppression file. A malformed one ends the program.
  void read(const std::string& path);
  // Only a last `*` is a wildcard here.
  void add_label(const std::string& label);

  bool match(const Description& description);
  // Lists the lines of the file that have matched nothing.
  std::string unused_text() const;

 private:
  enum class Field { kind, label, function, file };
  struct Condition {
    Field field;
    std::string pattern;  // for fnmatch
  };
  // All its conditions must hold.
  struct Rule {
    std::vector<Condition> conditions;
    std::string source;  // the file, the number of the line and its text
    bool is_used = false;
  };

  static Condition condition_from(const std::string& word, const std::string& place);
  static bool holds(const Condition& condition, const Description& description);

  std::vector<Rule> rules_;
};

// A line for the file that matches this finding and few others.
std::string suppression_for(const Description& description);

}  // namespace granum::detail::checked

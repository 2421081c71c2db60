// A host compiler keeps no trace of KOKKOS_FUNCTION, or of the constexpr that may stand in for it. So this reads the
// source of each function that a kernel enters, and lets pass whatever it is unsure of.
#include "checked/unmarked.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <regex>
#include <set>

#include "checked/quiet.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {
namespace {

// Removes a last pair of brackets and what follows it.
std::string_view before_last(std::string_view text, char open, char close) {
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    if (text[i] == close) ++depth;
    if (text[i] == open && --depth == 0) return text.substr(0, i);
  }
  return text;
}

// The name as its definition spells it. It is empty for a member of a local class, which is for the same side as the
// function around it.
std::string_view plain_name(std::string_view function) {
  if (function.find("lambda") != function.npos || function.find(")::") != function.npos) {
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    const std::size_t at = function.find(unnamed);
    return at != function.npos ? plain_name(function.substr(at + unnamed.size())) : "";
  }
  if (function.find("operator") != function.npos) return "operator";
  std::string_view name = before_last(function, '(', ')');
  if (name.ends_with('>')) name = before_last(name, '<', '>');
  return name.substr(name.find_last_of(": ") + 1);
}

const std::vector<std::string>& source_of(const std::string& path) {
  static auto& files = *new std::map<std::string, std::vector<std::string>>;
  const auto [entry, is_new] = files.try_emplace(path);
  std::ifstream file(is_new ? path : "");
  for (std::string line; std::getline(file, line);) entry->second.push_back(line);
  return entry->second;
}

}  // namespace

bool is_plainly_unmarked(std::string_view function, const std::vector<std::string>& source, int line) {
  constexpr int longest_head = 12;
  const std::string name(plain_name(function));
  if (!std::regex_match(name, std::regex(R"(\w+)")) || line > std::ssize(source)) return false;

  // The head reaches from the end of the declaration before it to the name. It may start on an earlier line.
  const std::regex named("\\b" + name + (name == "operator" ? "\\b" : "\\s*\\("));
  std::smatch found;
  int at = line - 1;
  for (; !std::regex_search(source[at], found, named); --at)
    if (at == 0 || line - at > longest_head || source[at - 1].find_first_of(";{}") != std::string::npos) return false;
  std::string head = found.prefix();
  for (int i = at - 1; i >= 0; --i) {
    if (at - i > longest_head) return false;
    head.insert(0, source[i] + '\n');
    if (std::regex_search(source[i], std::regex(R"([;{}]\s*(//.*)?$)"))) break;
  }
  head = std::regex_replace(head, std::regex("//.*"), "");
  head = std::regex_replace(head, std::regex(R"(^[^]*[;{}]\s)"), "");

  // A macro may be a mark, and a definition outside its class may have its mark inside.
  const std::regex doubtful(R"(const(expr|eval)|__|#|\b[A-Z][A-Z0-9_]{2,}\b|(::|[~.=,(]|->|return)\s*$)");
  return !std::regex_search(head, doubtful) && found.suffix().str().find("default") == std::string::npos;
}

bool is_conditional(const std::vector<std::string>& source, int line) {
  static const auto& directive = *new std::regex(R"(\s*#\s*(ifndef|if|endif)[^]*)");
  int depth = 0;
  bool is_first = true;
  std::smatch found;
  for (int i = 0; i < line && i < std::ssize(source); ++i) {
    if (source[i].find('#') == std::string::npos || !std::regex_match(source[i], found, directive)) continue;
    const bool is_guard = std::exchange(is_first, false) && found[1] == "ifndef" && i + 1 < std::ssize(source) &&
                          source[i + 1].starts_with("#define");
    if (!is_guard) depth += found[1] == "endif" ? -1 : 1;
  }
  return depth > 0;
}

void judge_function(const void* function, const void* code) {
  const Quiet quiet;
  static auto& judged = *new std::set<const void*>;
  if (!judged.insert(function).second) return;

  const void* const entry = static_cast<const char*>(function) + 1;
  const CallStack definitions = own_frames({&entry, 1});
  if (definitions.empty()) return;
  const Frame& definition = definitions.back();
  if (!is_plainly_unmarked(definition.function, source_of(definition.file), definition.line)) return;
  const CallStack stack = own_frames(callers_from(code));
  if (std::ranges::any_of(stack, [](const Frame& frame) { return is_conditional(source_of(frame.file), frame.line); }))
    return;
  report({.bug = Bug::unmarked_function, .code = code, .action = "enters " + definition.function});
}

}  // namespace granum::detail::checked

// Reads, matches and writes the lines of a suppression file. docs/checked.md gives the format.
#include "checked/suppressions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <utility>

#include <granum/base/failure.hpp>

#include "settings/input.hpp"

namespace granum::detail::checked {
namespace {

constexpr std::string_view field_names[] = {"kind", "label", "function", "file"};

[[noreturn]] void refuse(const std::string& place, const std::string& problem) {
  fail("%s: %s", place.c_str(), problem.c_str());
}

// Splits a line at spaces outside quotes, up to a comment. Spaces around a word's first `=` do not split it.
std::vector<std::string> words_of(std::string_view line, const std::string& place) {
  std::vector<std::string> words;
  bool in_word = false, awaits_value = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && c == '#' && !in_word) break;
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    const bool assigns = quote == 0 && c == '=' && !words.empty() && words.back().find('=') == std::string::npos;
    if (!std::exchange(in_word, true) && !awaits_value && !assigns) words.emplace_back();
    if (quote != 0 && c == quote)
      quote = 0;
    else if (awaits_value && (c == '"' || c == '\''))
      quote = c;
    else if (c == '\\' && i + 1 < line.size())
      words.back().append(line.substr(i++, 2));
    else
      words.back() += c;
    awaits_value = assigns;
  }
  if (quote != 0) refuse(place, "a quote is not closed");
  return words;
}

// Leaves `*` as the only wildcard, because labels and function names hold brackets and question marks.
std::string glob_from(std::string_view value) {
  std::string glob;
  for (std::size_t i = 0; i < value.size(); ++i) {
    const bool is_escaped = value[i] == '\\' && i + 1 < value.size();
    const char c = value[is_escaped ? ++i : i];
    if (is_escaped || c != '*') glob += '\\';
    glob += is_escaped && c == 'n' ? '\n' : c;
  }
  return glob;
}

std::string literal_value(std::string_view text) {
  std::string value = "\"";
  for (const char c : text) {
    if (std::string_view("\"\\*\n").find(c) != std::string_view::npos) value += '\\';
    value += c == '\n' ? 'n' : c;
  }
  return value + '"';
}

bool matches(const std::string& glob, const std::string& text) { return fnmatch(glob.c_str(), text.c_str(), 0) == 0; }

// The pattern may leave out namespaces, classes, a template's arguments and result, and the parameters.
bool matches_function(const std::string& glob, const std::string& name) {
  for (const char* before : {"", "*::", "* "})
    for (const char* after : {"", "(*", "<*"})
      if (matches(before + glob + after, name)) return true;
  return false;
}

void require_known_kind(const std::string& glob, const std::string& word, const std::string& place) {
  std::set<std::string> kinds;
  for (std::size_t bug = 0; !is_fatal(static_cast<Bug>(bug)); ++bug) kinds.insert(wordings()[bug].kind);
  if (std::ranges::any_of(kinds, [&](const std::string& kind) { return matches(glob, kind); })) return;
  std::string list;
  for (const std::string& kind : kinds) list.append(list.empty() ? "" : ", ").append(kind);
  refuse(place, word + " is no kind that can be suppressed; those are " + list);
}

void require_version(const std::vector<std::string>& words, const std::string& place) {
  std::string text;
  for (const std::string& word : words) text += word;
  std::erase_if(text, [](char c) { return c == '=' || c == ':'; });
  if (!text.starts_with("version")) refuse(place, "a suppression file begins with the line `version 1`");
  if (text != "version1") refuse(place, "this Granum reads only `version 1`; the file may be for a newer one");
}

}  // namespace

Suppressions::Condition Suppressions::condition_from(const std::string& word, const std::string& place) {
  const std::size_t equals = word.find('=');
  const auto* const name = std::ranges::find(field_names, word.substr(0, equals));
  if (equals == std::string::npos || name == std::end(field_names))
    refuse(place, '`' + word + "` is not kind=, label=, function= or file=; put a value with spaces in quotes");
  const Condition condition{static_cast<Field>(name - field_names), glob_from(word.substr(equals + 1))};
  if (condition.pattern.empty()) refuse(place, word + " has no value");
  if (condition.field == Field::kind) require_known_kind(condition.pattern, word, place);
  return condition;
}

void Suppressions::read(const std::string& path) {
  std::ifstream file(path);
  file.peek();
  if (file.fail()) fail("GRANUM_CHECKED_SUPPRESSIONS: cannot read \"%s\" (%s)", path.c_str(), std::strerror(errno));
  bool has_version = false;
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    const std::string place = path + ':' + std::to_string(number);
    if (line.find('\0') != std::string::npos) refuse(place, "this is not UTF-8 text; save the file as that");
    // An editor's byte order mark, and what a report prints before the line.
    for (const std::string_view prefix : {"\xEF\xBB\xBF", "suppression:"})
      line = trimmed(trimmed(line).starts_with(prefix) ? trimmed(line).substr(prefix.size()) : line);
    const std::vector<std::string> words = words_of(line, place);
    if (words.empty()) continue;
    if (!std::exchange(has_version, true)) {
      require_version(words, place);
      continue;
    }
    Rule& rule = rules_.emplace_back(Rule{{}, std::string(place).append(": ").append(line)});
    for (const std::string& word : words) rule.conditions.push_back(condition_from(word, place));
  }
}

void Suppressions::add_label(const std::string& label) {
  const bool is_prefix = label.ends_with('*');
  const std::string value = literal_value(label.substr(0, label.size() - (is_prefix ? 1 : 0)));
  rules_.push_back({{{Field::label, glob_from(value.substr(1, value.size() - 2)) + (is_prefix ? "*" : "")}}, "", true});
}

bool Suppressions::holds(const Condition& condition, const Description& description) {
  const std::string& glob = condition.pattern;
  if (condition.field == Field::kind) return matches(glob, wording_of(description.bug).kind);
  if (condition.field == Field::label && matches(glob, description.label)) return true;
  const auto holds_for = [&](const Frame& frame) {
    return condition.field == Field::function ? matches_function(glob, frame.function)
                                              : matches(glob, frame.file) || matches("*/" + glob, frame.file);
  };
  return std::ranges::any_of(description.parties, [&](const Party& party) {
    if (condition.field == Field::label) return matches(glob, party.label);
    return std::ranges::any_of(party.stack, holds_for) || std::ranges::any_of(party.launch, holds_for);
  });
}

bool Suppressions::match(const Description& description) {
  bool any = false;
  for (Rule& rule : rules_)
    if (std::ranges::all_of(rule.conditions, [&](const Condition& condition) { return holds(condition, description); }))
      any = rule.is_used = true;
  return any;
}

std::string Suppressions::unused_text() const {
  std::string text;
  for (const Rule& rule : rules_)
    if (!rule.is_used) text.append("granum: this suppression matched nothing: ").append(rule.source).append("\n");
  return text;
}

std::string suppression_for(const Description& description) {
  const Party& culprit = description.parties[0];
  std::string line = std::string("kind=") + wording_of(description.bug).kind;
  if (const std::string& label = description.label.empty() ? culprit.label : description.label; !label.empty())
    line += " label=" + literal_value(label);
  if (!culprit.stack.empty())
    line += " file=" + literal_value(std::filesystem::path(culprit.stack[0].file).filename().native());
  return line;
}

}  // namespace granum::detail::checked

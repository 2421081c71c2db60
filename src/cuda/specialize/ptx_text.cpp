// Cuts PTX into tokens and statements.
#include "cuda/specialize/ptx_text.hpp"

#include <algorithm>

namespace granum::detail::cuda {
namespace {

bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         c == '%' || c == '.' || c == '-';
}

void skip_past(std::string_view& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  text.remove_prefix(at != text.npos ? at + mark.size() : text.size());
}

void read_operands(std::string_view& text, Instruction& instruction) {
  bool in_results = true;
  int depth = 0;
  for (std::string_view token; !(token = next_token(text)).empty() && token != ";";) {
    depth += (token == "{" || token == "(") - (token == "}" || token == ")");
    if (token == "[" || (token == "," && depth == 0)) in_results = false;
    if (is_in_word(token[0])) (in_results ? instruction.results : instruction.sources).push_back(token);
  }
  instruction.end = text.data();
}

}  // namespace

std::string_view next_token(std::string_view& text) {
  while (!text.empty() && (text[0] <= ' ' || text.starts_with("//") || text.starts_with("/*"))) {
    if (text[0] == '/')
      skip_past(text, text[1] == '/' ? "\n" : "*/");
    else
      text.remove_prefix(1);
  }
  if (text.empty()) return text;
  std::size_t length = 1;
  if (text[0] == '"') {
    while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
    ++length;
  } else if (is_in_word(text[0])) {
    // A word may hold a pair of colons, as in ld.param::entry.
    while (length < text.size() && (is_in_word(text[length]) || text.substr(length, 2) == "::"))
      length += text[length] == ':' ? 2 : 1;
  }
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(token.size());
  return token;
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

bool takes_one_line(std::string_view token) {
  return token == ".loc" || token == ".file" || token == ".version" || token == ".target" || token == ".address_size";
}

std::vector<Instruction> instructions_of(std::string_view body) {
  std::vector<Instruction> instructions;
  for (std::string_view token; !(token = next_token(body)).empty();) {
    if (token == "{" || token == "}" || token == ";") continue;
    if (token[0] == '.') {
      skip_past(body, takes_one_line(token) ? "\n" : ";");
      continue;
    }
    if (std::string_view after_label = body; next_token(after_label) == ":") {
      body = after_label;
      continue;
    }
    Instruction& instruction = instructions.emplace_back();
    if (token == "@") {
      if (next_token(body) == "!") next_token(body);
      instruction.guard = {token.data(), body.data()};
      token = next_token(body);
    }
    instruction.opcode = token;
    read_operands(body, instruction);
  }
  return instructions;
}

}  // namespace granum::detail::cuda

// Copies one kernel out of the PTX of a file.
#include "cuda/specialize/isolate.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cuda/specialize/ptx_text.hpp"
#include "cuda/specialize/refusal.hpp"

namespace granum::detail::cuda {
namespace {

// Removes the rest of a block whose opening brace has been read. Most of a file is skipped here, so it avoids tokens.
void skip_block(std::string_view& text) {
  for (int depth = 1; depth > 0 && !text.empty();) {
    const auto* const mark = std::ranges::find_if(text, [](char c) { return c == '{' || c == '}' || c == '/'; });
    text = {mark, text.end()};
    const std::string_view token = next_token(text);
    depth += (token == "{") - (token == "}");
  }
}

bool is_kind(std::string_view token) {
  constexpr std::string_view kinds[] = {".entry", ".func", ".global", ".const", ".shared", ".section"};
  return std::ranges::count(kinds, token) != 0;
}

// Reads up to the semicolon, or the end of the body. The name is the first identifier outside parentheses.
void read_declaration(std::string_view token, std::string_view& text, Declaration& declaration) {
  bool has_initializer = false;
  for (int depth = 0; !token.empty() && token != ";"; token = next_token(text)) {
    depth += (token == "(") - (token == ")");
    has_initializer |= token == "=";
    if (declaration.kind.empty() && is_kind(token)) declaration.kind = token;
    if (declaration.name.empty() && depth == 0 && (token[0] == '$' || (token[0] >= 'A' && token[0] != '{')))
      declaration.name = token;
    if (token != "{" || has_initializer) continue;
    skip_block(text);
    declaration.body = {token.data(), text.data()};
    return;
  }
}

// A copy of the kernel gets its own copy of each variable, which is only right for the compiler's strings and tables.
bool is_constant(std::string_view name) {
  return starts_with_any(name, {"$str", "__unnamed_", "__cudart_", "__const_", "__constant_"});
}

void require_copyable(const Declaration& used, std::string_view opcode) {
  if (used.kind == ".shared") return;
  if (used.kind == ".global" || used.kind == ".const") {
    if (!is_constant(used.name)) throw Refusal("it uses a __device__ or __constant__ variable");
  } else if (used.kind != ".func" || !opcode.starts_with("call")) {
    throw Refusal("it takes the address of a function");
  } else if (used.text.starts_with(".extern") && used.name != "vprintf" && used.name != "__assertfail") {
    throw Refusal("it calls " + std::string(used.name) + ", which is outside its file");
  }
}

// Gives the names that are numbered within a file new numbers, in the order of their first use.
std::vector<std::string> canonical_tokens(std::string_view ptx) {
  std::vector<std::string> tokens;
  std::map<std::string_view, std::size_t> numbers;
  for (const Declaration& declaration : declarations_of(ptx)) {
    if (declaration.name.empty()) continue;
    for (std::string_view text = declaration.text, token; !(token = next_token(text)).empty();) {
      if (token == ".loc")
        text.remove_prefix(text.find('\n'));
      else if (token[0] == '$' || token.starts_with("__local_depot") || is_constant(token))
        tokens.push_back('$' + std::to_string(numbers.emplace(token, numbers.size()).first->second));
      else
        tokens.emplace_back(token);
    }
  }
  return tokens;
}

}  // namespace

std::vector<Declaration> declarations_of(std::string_view ptx) {
  std::vector<Declaration> declarations;
  for (std::string_view token; !(token = next_token(ptx)).empty();) {
    Declaration& declaration = declarations.emplace_back();
    if (takes_one_line(token)) {
      declaration.kind = token;
      ptx.remove_prefix(std::min(ptx.find('\n'), ptx.size()));
    } else {
      read_declaration(token, ptx, declaration);
    }
    declaration.text = {token.data(), ptx.data()};
  }
  return declarations;
}

std::string isolate_kernel(std::string_view ptx, std::string_view name) {
  const std::vector<Declaration> declarations = declarations_of(ptx);
  // A function's definition comes after its prototype, and so replaces it here.
  std::map<std::string_view, const Declaration*> by_name;
  for (const Declaration& declaration : declarations) {
    by_name[declaration.name] = &declaration;
    if (declaration.kind == ".target" && declaration.text.ends_with("debug")) throw Refusal("it was compiled with -G");
  }
  if (!by_name.contains(name)) throw Refusal("it is missing from the PTX of its file");

  std::set<std::string_view> needed = {name};
  for (std::vector<std::string_view> waiting = {name}; !waiting.empty();) {
    const std::string_view body = by_name[waiting.back()]->body;
    waiting.pop_back();
    if (body.find(".callprototype") != body.npos) throw Refusal("it makes a virtual or indirect call");
    for (const Instruction& instruction : instructions_of(body))
      for (const auto* words : {&instruction.results, &instruction.sources})
        for (const std::string_view word : *words) {
          const auto used = word[0] != '%' ? by_name.find(word) : by_name.end();
          if (used == by_name.end()) continue;
          require_copyable(*used->second, instruction.opcode);
          if (needed.insert(word).second) waiting.push_back(word);
        }
  }

  std::string isolated;
  for (const Declaration& declaration : declarations)
    if (declaration.name.empty() || needed.contains(declaration.name)) (isolated += declaration.text) += '\n';
  return isolated;
}

bool is_same_code(std::string_view a, std::string_view b) { return canonical_tokens(a) == canonical_tokens(b); }

}  // namespace granum::detail::cuda

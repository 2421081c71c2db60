// Names a kernel's functor and work tag, from the signatures that compilers print.
#include "tools/type_names.hpp"

#include <algorithm>
#include <vector>

namespace granum::detail {
namespace {

// Drops all that is in brackets, and stops at a bracket that closes an earlier one.
std::string outside_brackets(std::string_view text) {
  std::string outside;
  int depth = 0;
  for (const char c : text) {
    if (c == '<' || c == '(' || c == '{') ++depth;
    if (depth == 0 && c == '>') break;
    if (depth == 0) outside += c;
    if (c == '>' || c == ')' || c == '}') --depth;
  }
  return outside;
}

// The last `count` parts of a qualified name, without any `const` or `&` around them.
std::string last_parts(std::string_view name, std::size_t count) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = name.find_first_not_of(": &", at)) != name.npos; at = name.find(':', at))
    parts.push_back(name.substr(at, name.find_first_of(": ,", at) - at));
  // nvcc gives an anonymous namespace a name.
  std::erase_if(parts, [](std::string_view part) { return part.starts_with("_GLOBAL__N"); });
  std::string text;
  for (std::size_t i = parts.size() - std::min(count, parts.size()); i < parts.size(); ++i)
    text.append(text.empty() ? "" : "::").append(parts[i]);
  return text;
}

}  // namespace

// A signature ends in "[with Named = NAME]" for GCC and in "[Named = NAME]" for Clang. NAME may contain brackets.
std::string_view type_name(std::string_view signature) {
  constexpr std::string_view marker = "Named = ";
  const std::size_t at = signature.find(marker);
  if (at == signature.npos || !signature.ends_with(']')) return signature;
  signature.remove_suffix(1);
  return signature.substr(at + marker.size());
}

std::string short_type_name(std::string_view name) {
  // Clang: (lambda at /path/main.cpp:12:34)
  if (constexpr std::string_view start = "(lambda at "; name.starts_with(start)) {
    const std::string_view place = name.substr(start.size(), name.rfind(':') - start.size());
    return "lambda at " + std::string(place.substr(place.rfind('/') + 1));
  }
  // nvcc: __nv_hdl_wrapper_t<false, true, false, __nv_dl_tag<void (Solver::*)(), &Solver::step, 1>, void(int)>
  if (const std::size_t tag = name.find("_tag<"); name.starts_with("__nv_") && tag != name.npos) {
    const std::string arguments = outside_brackets(name.substr(name.find('<', tag) + 1));
    return "lambda in " + last_parts(arguments.substr(arguments.find(',') + 1), 2);
  }
  // GCC: Solver<double>::step(int) const::<lambda(int)>
  const std::string plain = outside_brackets(name);
  const bool is_lambda = plain.empty() || plain.ends_with(':');
  const std::string parts = last_parts(plain, is_lambda ? 2 : 1);
  return !is_lambda ? parts : parts.empty() ? "lambda" : "lambda in " + parts;
}

}  // namespace granum::detail

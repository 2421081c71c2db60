// Quotes text for JSON.
#include "tools/json.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace granum::detail {
namespace {

// The length of the UTF-8 character that starts `text`, or 0 if it is malformed.
std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = first & 0x7FU >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  // A code below the least for its length has a shorter encoding, and UTF-8 allows only that one.
  constexpr std::uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(std::max<std::size_t>(length, 1))) {
    length = character_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (length == 0)
      json += "\\ufffd";
    else if (first < ' ' || first == '"' || first == '\\')
      json += {'\\', 'u', '0', '0', "012345"[first / 16], "0123456789abcdef"[first % 16]};
    else
      json += text.substr(0, length);
  }
  return json + '"';
}

}  // namespace granum::detail

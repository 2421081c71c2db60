// Quotes text for JSON.
#pragma once

#include <string>
#include <string_view>

namespace granum::detail {

// The text in quotes. Bytes that are not UTF-8 become the replacement character.
std::string json_string(std::string_view text);

}  // namespace granum::detail

// Cuts PTX into tokens and statements.
#pragma once

#include <string_view>
#include <vector>

namespace granum::detail::cuda {

// Removes the next token from `text` and returns it, or an empty one at the end. A token is a string, a punctuation
// mark, or a word such as ld.param.u32, %tid.x or -40.
std::string_view next_token(std::string_view& text);

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);

// The directives that end with their line, not with a semicolon.
bool takes_one_line(std::string_view token);

// An instruction such as `@!%p1 ld.v2.u32 {%r1, %r2}, [%rd3+8];`. The parts are views of the text.
struct Instruction {
  std::string_view guard;                 // @!%p1
  std::string_view opcode;                // ld.v2.u32
  std::vector<std::string_view> results;  // %r1 %r2: the words of the first operand, unless that is an address
  std::vector<std::string_view> sources;  // %rd3 8: the other words
  const char* end;                        // just after the semicolon
};

// Those of a function's body, in order.
std::vector<Instruction> instructions_of(std::string_view body);

}  // namespace granum::detail::cuda

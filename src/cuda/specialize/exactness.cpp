// Judges whether a kernel computes the same bits however many of its values ptxas knows. PTX fixes the result of all
// arithmetic, with two exceptions.
#include "cuda/specialize/exactness.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "cuda/specialize/ptx_text.hpp"
#include "cuda/specialize/refusal.hpp"

namespace granum::detail::cuda {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// ptxas leaves those of double precision to the GPU even where it knows the operand.
bool is_approximate(std::string_view opcode) {
  return (has(opcode, ".approx") || has(opcode, ".full")) && !opcode.ends_with(".f64");
}

// Whether the result is unknown as soon as one operand is. A product with zero is, because it may be NaN.
bool passes_unknowns_on(std::string_view opcode) {
  constexpr std::string_view names[] = {"mov", "cvt",  "add",   "sub", "mul", "fma", "neg", "abs", "div",
                                        "rcp", "sqrt", "rsqrt", "ex2", "lg2", "sin", "cos", "tanh"};
  return (opcode.ends_with(".f32") || opcode.ends_with(".f64")) &&
         std::ranges::count(names, opcode.substr(0, opcode.find('.'))) != 0;
}

// ptxas may see through local memory and calls, and a kernel's integer parameters may be folded.
bool loads_unknown(const Instruction& instruction, bool in_kernel) {
  const std::string_view opcode = instruction.opcode;
  if (opcode.starts_with("ld.param"))
    return in_kernel && (has(opcode, ".f32") || has(opcode, ".f64")) && !instruction.sources[0].starts_with("retval");
  return opcode.starts_with("ld.global") || opcode.starts_with("ld.shared");
}

// The registers whose values no compiler can know, on any path.
std::set<std::string_view> unknown_registers(const std::vector<Instruction>& instructions, bool in_kernel) {
  std::set<std::string_view> unknown;
  for (const Instruction& instruction : instructions)
    unknown.insert(instruction.results.begin(), instruction.results.end());
  const auto is_unknown = [&](std::string_view word) { return unknown.contains(word); };
  for (std::size_t before = 0; std::exchange(before, unknown.size()) != unknown.size();)
    for (const Instruction& instruction : instructions) {
      if (loads_unknown(instruction, in_kernel)) continue;
      if (passes_unknowns_on(instruction.opcode) && std::ranges::any_of(instruction.sources, is_unknown)) continue;
      for (const std::string_view result : instruction.results) unknown.erase(result);
    }
  return unknown;
}

}  // namespace

// Unless it is told not to, ptxas fuses a product and a sum wherever that suits the code around them.
void require_exact_options(std::string_view ptxas_options) {
  const std::string_view last = ptxas_options.substr(std::min(ptxas_options.rfind("fmad"), ptxas_options.size()));
  if (!last.starts_with("fmad=false") && !last.starts_with("fmad false"))
    throw Refusal("its file was compiled without -Xptxas --fmad=false");
}

// Where ptxas knows the operand of an approximate instruction, it computes the result itself, more exactly than the
// GPU.
void require_exact_arithmetic(const Declaration& function) {
  const std::vector<Instruction> instructions = instructions_of(function.body);
  if (std::ranges::none_of(instructions, is_approximate, &Instruction::opcode)) return;
  const std::set<std::string_view> unknown = unknown_registers(instructions, function.kind == ".entry");
  for (const Instruction& instruction : instructions) {
    if (!is_approximate(instruction.opcode)) continue;
    const std::string_view operand = instruction.sources.back();
    const bool is_literal = operand[0] == '0';
    const bool is_settled = unknown.contains(operand) || (is_literal && unknown.contains(instruction.sources.front()));
    if (!is_settled) throw Refusal("folding might change the last bits of its " + std::string(instruction.opcode));
  }
}

}  // namespace granum::detail::cuda

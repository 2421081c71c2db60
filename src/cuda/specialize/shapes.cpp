// Tells whether a loop could tell the shapes of its launches apart.
#include "cuda/specialize/shapes.hpp"

#include <algorithm>

#include "cuda/specialize/isolate.hpp"
#include "cuda/specialize/ptx_text.hpp"

namespace granum::detail::cuda {
namespace {

bool reads(const Instruction& instruction, std::initializer_list<std::string_view> registers) {
  return std::ranges::any_of(instruction.sources,
                             [&](std::string_view word) { return starts_with_any(word, registers); });
}

bool sees_other_threads(const Instruction& instruction) {
  return starts_with_any(instruction.opcode, {"shfl", "vote", "match", "redux", "activemask", "bar.red", "barrier"}) ||
         reads(instruction, {"%lane", "%warpid", "%smid"});
}

// The engine's own reads of the team are a mov.s32. Every member runs what stands outside the nested loops, so an
// atomic or a printf there would count them.
bool sees_team(const Instruction& instruction) {
  return (reads(instruction, {"%tid.y", "%ntid.y"}) && instruction.opcode != "mov.s32") ||
         starts_with_any(instruction.opcode, {"atom", "red"}) ||
         std::ranges::count(instruction.sources, "vprintf") != 0;
}

bool sees_tile(const Instruction& instruction) {
  return reads(instruction, {"%ntid", "%nctaid"}) || instruction.opcode.starts_with("bar");
}

}  // namespace

bool sees_its_shape(std::string_view ptx, bool is_league) {
  for (const Declaration& declaration : declarations_of(ptx)) {
    // A team's scratch is the only shared memory that is declared with no size.
    if (declaration.kind == ".shared" && !(is_league && declaration.text.starts_with(".extern"))) return true;
    for (const Instruction& instruction : instructions_of(declaration.body))
      if (sees_other_threads(instruction) || (is_league ? sees_team(instruction) : sees_tile(instruction))) return true;
  }
  return false;
}

}  // namespace granum::detail::cuda

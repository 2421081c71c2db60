// Finds the fastest shape for the launches of a loop, if the loop cannot tell them apart.
#include "cuda/specialize/shapes.hpp"

#include <algorithm>

#include "cuda/specialize/isolate.hpp"
#include "cuda/specialize/ptx_text.hpp"
#include "cuda_hip/handles.hpp"

namespace granum::detail::cuda {
namespace {

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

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

void ShapeRace::launch(gpu::vendor::Stream stream, const gpu::KernelLaunch& launch, std::string_view label) {
  const gpu::ShapeChoice choice = launch.choice;
  const auto run = [&] { gpu::vendor::launch(stream, launch, label); };
  stopwatch_.report();
  // The small launches of a kernel say little about the large ones, which take its time.
  most_items_ = std::max(most_items_, choice.items);
  if (stopwatch_.is_full() || choice.number < 0 || choice.items < most_items_ / 4) return run();
  stopwatch_.time(cuda_hip::native(stream), run, [this, choice](double seconds) {
    race_.record(choice.number, seconds / static_cast<double>(choice.items));
  });
}

}  // namespace granum::detail::cuda

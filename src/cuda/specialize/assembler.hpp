// Turns PTX into machine code with NVIDIA's ptxas.
#pragma once

#include "cuda/specialize/fatbin.hpp"

namespace granum::detail::cuda {

struct MachineCode {
  std::string image;
  int registers;  // for each thread
};

// `architecture` is a name such as sm_90. Throws a Refusal if `ptxas` cannot be run, or fails.
MachineCode assemble(const Ptx& ptx, std::string architecture, const char* ptxas);

}  // namespace granum::detail::cuda

// Reads PTX from a fat binary, the container in which nvcc embeds the GPU code of one file.
#pragma once

#include <string>

namespace granum::detail::cuda {

struct Ptx {
  std::string text;
  std::string options;  // those that ptxas had when the program was built
};

// `wrapper` is what the file registered with the runtime, and `architecture` a number such as 90. Throws a Refusal if
// there is no such PTX, or it cannot be read.
Ptx read_ptx(const void* wrapper, int architecture);

}  // namespace granum::detail::cuda

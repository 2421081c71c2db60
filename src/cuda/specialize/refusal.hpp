// The exception that leaves a kernel as it was compiled.
#pragma once

#include <stdexcept>

namespace granum::detail::cuda {

// The text is for the profiler, and goes on from "left alone, because".
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace granum::detail::cuda

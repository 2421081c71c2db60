// Judges whether a kernel computes the same bits however many of its values ptxas knows.
#pragma once

#include "cuda/specialize/isolate.hpp"

namespace granum::detail::cuda {

// These throw a Refusal if it may not.
void require_exact_options(std::string_view ptxas_options);
void require_exact_arithmetic(const Declaration& function);

}  // namespace granum::detail::cuda

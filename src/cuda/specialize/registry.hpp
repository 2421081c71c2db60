// Knows which files of the program hold each kernel. granum/backend/cuda/registration.hpp reports them.
#pragma once

#include "cuda/specialize/fatbin.hpp"

namespace granum::detail::cuda {

// The kernel alone, with what it calls. Throws a Refusal if such a copy might not do the same as the original.
Ptx copy_of_kernel(const void* kernel, int architecture);

// How many files have been unloaded. After one has, another kernel may take the address of one of its kernels.
unsigned unloaded_modules();

}  // namespace granum::detail::cuda

// Notes what would be slow on a GPU, for a list at exit. Call the `note` functions only while `is_advising`.
#pragma once

#include <string>

#include "checked/allocation.hpp"
#include "gpu/vendor.hpp"

namespace granum::detail::checked {

// GRANUM_CHECKED_ADVICE
[[gnu::visibility("hidden")]] inline bool is_advising = false;

namespace advice {

// What the running kernel does (kernels.cpp).
void note_item();
void note_access(const Allocation& allocation, AccessType type, const Access& access);
void note_end_of_kernel();

// What the host does (calls.cpp). `note_fence` is in checked.hpp.
void note_launch(gpu::vendor::Stream stream, std::string_view label);
void note_copy(const CopyPlan& plan);
void note_queued_copy();
void note_allocation(const Allocation& allocation);
void note_free(const Allocation& allocation);
// The host or MPI touches memory that a GPU reaches.
void note_host_use();

// The list, costliest first.
std::string text();

}  // namespace advice
}  // namespace granum::detail::checked

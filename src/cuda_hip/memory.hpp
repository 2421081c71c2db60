// Sets up and ends the small allocations that vendor::wait_as_freeing frees in order to wait.
#pragma once

namespace granum::detail::cuda_hip {

// `device` must be current.
void allocate_free_tokens(int device);
// For all devices.
void release_free_tokens() noexcept;

}  // namespace granum::detail::cuda_hip

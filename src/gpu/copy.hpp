// Copies and fills by a GPU, and transfers between it and pageable host memory. All walks are simplified.
#pragma once

#include <granum/runtime/copy.hpp>

#include "gpu/device.hpp"

namespace granum::detail::gpu {

// With no `action`, elements are copied as bytes.
void copy(Executor executor, const Walk& walk, ElementAction::GpuWalk action);
// The source of `walk` is one value in host memory.
void fill(Executor executor, const Walk& walk, ElementAction::GpuWalk action);

// On return an upload has consumed its source, and a download is complete. The host runs `convert`, if there is one.
void upload(Executor executor, const Walk& walk, ElementAction::HostRow convert);
void download(Executor executor, const Walk& walk, ElementAction::HostRow convert);
void free_staging();

// A few bytes come back sooner through a kernel and a mailbox than through a copy engine.
inline constexpr std::size_t largest_mailed_copy = 64;
void download_by_mail(Executor executor, void* to, const void* from, std::size_t bytes);

}  // namespace granum::detail::gpu

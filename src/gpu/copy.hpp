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

// Copies a short run out of GPU memory and waits for it, sooner than a copy engine and a wait for the stream would.
// Returns false, having done nothing, for any other walk.
bool copy_briefly(Executor executor, const Walk& walk, bool to_pageable);

}  // namespace granum::detail::gpu

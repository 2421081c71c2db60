// Copies and fills by a GPU, and transfers between it and pageable host memory. Every plan must be simplified.
#pragma once

#include <granum/runtime/copy.hpp>

#include "gpu/device.hpp"

namespace granum::detail::gpu {

// With no `action`, elements are copied as bytes.
void copy(InstanceHandle handle, const CopyPlan& plan, ElementAction::GpuLaunch action);
// The source of `plan` is one value in host memory.
void fill(InstanceHandle handle, const CopyPlan& plan, ElementAction::GpuLaunch action);

// On return, an upload has finished reading a pageable source, and a download has finished writing a pageable
// destination. If the element types differ, the host runs `convert`.
void upload(InstanceHandle handle, const CopyPlan& plan, ElementAction::HostRow convert);
void download(InstanceHandle handle, const CopyPlan& plan, ElementAction::HostRow convert);
// Releases the pinned buffers and threads that transfers keep for reuse.
void free_staging();

// Loading a kernel may wait for the whole device, which a copy must not do, so they are all loaded in advance.
void load_copy_kernels(Device& device);

}  // namespace granum::detail::gpu

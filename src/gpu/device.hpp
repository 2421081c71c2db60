// The GPUs in use and their instances.
#pragma once

#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include <granum/runtime/gpu.hpp>

#include "core/counted.hpp"
#include "gpu/specializer.hpp"
#include "gpu/vendor.hpp"
#include "gpu/workspace.hpp"
#include "memory/blocks.hpp"

namespace granum::detail::gpu {

inline constexpr int max_devices = 1 << device_id_bits;

struct LoadedKernel {
  KernelLimits limits;
  specializer::Kernel* watched;  // null unless it may be specialized
};

struct Device {
  // Loads the kernel when it is first asked for.
  const LoadedKernel& load(const void* kernel, std::string_view label);

  int id;
  DeviceLimits limits;
  Reference default_instance;
  Reference side_instance;  // for copies that must not wait for the work of any other instance
  std::shared_mutex kernels_mutex;
  std::unordered_map<const void*, LoadedKernel> kernels;
};

// A stream, and the memory that its kernels work in.
struct Instance final : InstanceBase {
  Instance(Device& home, vendor::Stream handle, bool owned);
  ~Instance() override;
  // Allocates what most reductions need, which would otherwise cost the first of them a millisecond.
  void prepare();

  // The caller of these two must hold `mutex`. While the stream is being captured, the workspace is the capture's.
  Workspace& workspace();
  char* reserve_mailbox(std::size_t bytes, std::string_view label);
  void wait(std::string_view label) const;
  // Waits for the stream, on a device whose copies may go on using pageable memory after their call has returned.
  void finish_with_pageable(std::string_view label) const;

  Device& device_state;
  vendor::StreamHandle* const stream;
  const bool owns_stream;
  // Held from the planning of a launch that needs working memory until it is queued or its result is collected.
  std::mutex mutex;
  Buffer mailbox;  // pinned memory for results that the host waits for

 private:
  Workspace own_workspace_;
  // The last capture that needed working memory, and that memory.
  std::uint64_t capture_ = 0;
  std::weak_ptr<Workspace> capture_workspace_;
};

// `device` is -1 on a machine with no GPU.
void start(int device);
void stop();

// Throws on a machine with no GPU.
Instance& instance_of(Dispatch dispatch);
Reference make_instance(int device);
Reference wrap_stream(vendor::Stream stream, int device, bool owned);
// Returns the default instance of the device that holds `data`, or its side instance if `aside` is set.
InstanceHandle handle_near(const void* data, std::string_view label, bool aside);

bool is_capturing(InstanceHandle handle);
// Takes a buffer that queued work uses. If the instance is being captured, the buffer is kept for the graph's replays.
void keep_for_replays(InstanceHandle handle, Buffer buffer);

void fence(InstanceHandle handle, std::string_view label);
void fence_all(std::string_view label);
void wait_as_freeing();
void describe(InstanceHandle handle, std::ostream& out, bool verbose);

}  // namespace granum::detail::gpu

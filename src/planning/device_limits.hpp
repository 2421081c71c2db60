// What planners know about a GPU and a kernel, and how much of that kernel the GPU holds at once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <granum/utility/divisor.hpp>

namespace granum::detail::gpu {

// Sizes of shared memory are in bytes.
struct DeviceLimits {
  std::string name;
  std::string architecture;
  std::size_t memory_bytes;
  int warp_width;
  int usual_team_threads;  // what AUTO gives unless the league or the kernel calls for another size
  int multiprocessors;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
  int registers_per_multiprocessor;
  std::size_t shared_per_multiprocessor;
  std::size_t shared_per_block;
  std::size_t shared_overhead_per_block;  // what the system takes beside each block's own
  // Whether a copy may still be using pageable memory when the call returns.
  bool uses_pageable_late;

  int resident_threads() const { return multiprocessors * threads_per_multiprocessor; }
};

struct KernelLimits {
  int max_threads;  // in a block
  int registers;    // for each thread
  std::size_t static_shared;
};

// The most dynamic shared memory that a block of the kernel can have.
inline std::size_t max_dynamic_shared(const DeviceLimits& device, const KernelLimits& kernel) {
  return device.shared_per_block - kernel.static_shared;
}

// How many blocks of the kernel the whole device runs at once. That many blocks are called a wave.
inline std::uint32_t resident_blocks(const DeviceLimits& device, const KernelLimits& kernel, std::uint32_t threads,
                                     std::size_t dynamic_shared) {
  // The hardware gives out threads in whole warps, and a thread's registers in groups of this many. All the registers
  // of a warp come from one part of the register file.
  constexpr std::uint32_t register_group = 8;
  constexpr std::uint32_t register_file_parts = 4;
  const std::uint32_t padded_threads = round_up<std::uint32_t>(threads, device.warp_width);
  const std::uint32_t warp_registers =
      round_up<std::uint32_t>(std::max(kernel.registers, 1), register_group) * device.warp_width;
  const std::uint32_t warps =
      device.registers_per_multiprocessor / register_file_parts / warp_registers * register_file_parts;
  const std::size_t shared = dynamic_shared + kernel.static_shared + device.shared_overhead_per_block;
  const auto per_multiprocessor = std::min<std::uint64_t>(
      {static_cast<std::uint64_t>(device.blocks_per_multiprocessor), device.threads_per_multiprocessor / padded_threads,
       warps * device.warp_width / padded_threads,
       device.shared_per_multiprocessor / std::max<std::size_t>(shared, 1)});
  return std::max<std::uint32_t>(per_multiprocessor, 1) * device.multiprocessors;
}

}  // namespace granum::detail::gpu

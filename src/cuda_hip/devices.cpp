// The part of gpu/vendor.hpp that finds, opens and chooses devices.
#include <granum/backend/cuda_hip/locks.hpp>

#include "cuda_hip/errors.hpp"
#include "cuda_hip/memory.hpp"

namespace granum::detail::gpu::vendor {

using cuda_hip::check;
using cuda_hip::is_answer;

int count_devices() noexcept {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "asking for the current GPU");
  return device;
}

void set_device(int device) { check(cudaSetDevice(device), "choosing a GPU"); }

DeviceLimits open_device(int device) {
  cudaDeviceProp p{};
  check(cudaGetDeviceProperties(&p, device), "opening a GPU");
  cuda_hip::prepare_atomic_locks();
  cuda_hip::allocate_free_tokens(device);
  DeviceLimits limits{};
  limits.name = p.name;
  limits.memory_bytes = p.totalGlobalMem;
  limits.warp_width = p.warpSize;
  limits.usual_team_threads = 4 * p.warpSize;
  limits.multiprocessors = p.multiProcessorCount;
  limits.threads_per_multiprocessor = p.maxThreadsPerMultiProcessor;
  limits.uses_pageable_late = p.pageableMemoryAccessUsesHostPageTables != 0;
#ifdef __HIP_PLATFORM_AMD__
  limits.architecture = p.gcnArchName;
  // ROCm does not report these two for a compute unit, so they are those of its smallest GPUs.
  limits.blocks_per_multiprocessor = 16;
  limits.registers_per_multiprocessor = 65536;
  limits.shared_per_multiprocessor = limits.shared_per_block = p.sharedMemPerBlock;
#else
  limits.architecture = "sm_" + std::to_string(10 * p.major + p.minor);
  limits.blocks_per_multiprocessor = p.maxBlocksPerMultiProcessor;
  limits.registers_per_multiprocessor = p.regsPerMultiprocessor;
  limits.shared_per_multiprocessor = p.sharedMemPerMultiprocessor;
  limits.shared_per_block = p.sharedMemPerBlockOptin;
  limits.shared_overhead_per_block = p.reservedSharedMemPerBlock;
#endif
  return limits;
}

void close_devices() noexcept {
  cuda_hip::release_atomic_locks();
  cuda_hip::release_free_tokens();
}

void connect_peer(int peer) {
  int possible = 0;
  check(cudaDeviceCanAccessPeer(&possible, current_device(), peer), "connecting two GPUs");
  if (possible == 0) return;
  const cudaError_t result = cudaDeviceEnablePeerAccess(peer, 0);
  // Too many peers is no error, because copies between the two devices work without peer access.
  if (!is_answer(result, cudaErrorPeerAccessAlreadyEnabled) && !is_answer(result, cudaErrorTooManyPeers))
    check(result, "connecting two GPUs");
}

}  // namespace granum::detail::gpu::vendor

// The emulated CUDA runtime's errors and devices.
#include <algorithm>
#include <utility>

#include "checked/allocation.hpp"
#include "checked/cuda/handles.hpp"
#include "checked/grid.hpp"
#include "checked/recursion.hpp"

constinit std::size_t granum::detail::checked::stack_limit = 1024;

namespace granum::detail::checked::cuda {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

// Only the stack's limit has an effect.
std::size_t& limit_of(cudaLimit limit) {
  static std::size_t printf_bytes = std::size_t{1} << 20;
  static std::size_t heap_bytes = std::size_t{8} << 20;
  return limit == cudaLimitStackSize ? stack_limit : limit == cudaLimitMallocHeapSize ? heap_bytes : printf_bytes;
}

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* meaning;
};

const ErrorText& text_of(cudaError_t error) {
  static constexpr ErrorText texts[] = {
      {cudaSuccess, "cudaSuccess", "no error"},
      {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
      {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
      {cudaErrorNoDevice, "cudaErrorNoDevice", "there is no device"},
      {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "there is no device with that number"},
      {cudaErrorInvalidResourceHandle, "cudaErrorInvalidResourceHandle", "that stream or event cannot be used"},
      {cudaErrorNotReady, "cudaErrorNotReady", "the work has not finished"},
      {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"}};
  return *std::find_if(texts, std::end(texts) - 1, [&](const ErrorText& text) { return text.error == error; });
}

bool exists(int device) { return device >= 0 && device < device_count; }

}  // namespace

cudaError_t failure(cudaError_t error) { return last_error = error; }

}  // namespace granum::detail::checked::cuda

inline namespace granum_cuda {

namespace checked = granum::detail::checked;
namespace vendor = granum::detail::gpu::vendor;

cudaError_t cudaGetLastError() { return std::exchange(checked::cuda::last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return checked::cuda::last_error; }
const char* cudaGetErrorName(cudaError_t error) { return checked::cuda::text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return checked::cuda::text_of(error).meaning; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = checked::device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = vendor::current_device();
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (!checked::cuda::exists(device)) return checked::cuda::failure(cudaErrorInvalidDevice);
  vendor::set_device(device);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (!checked::cuda::exists(device)) return checked::cuda::failure(cudaErrorInvalidDevice);
  const auto emulated = vendor::open_device(device);
  constexpr int threads = checked::max_block_threads;
  *properties = {.name = "emulated GPU",
                 .totalGlobalMem = emulated.memory_bytes,
                 .sharedMemPerBlock = std::size_t{48} << 10,
                 .sharedMemPerBlockOptin = std::size_t(emulated.shared_per_block),
                 .sharedMemPerMultiprocessor = std::size_t(emulated.shared_per_multiprocessor),
                 .major = 8,
                 .minor = 0,
                 .warpSize = int(emulated.warp_width),
                 .multiProcessorCount = int(emulated.multiprocessors),
                 .regsPerBlock = int(emulated.registers_per_multiprocessor),
                 .regsPerMultiprocessor = int(emulated.registers_per_multiprocessor),
                 .maxThreadsPerBlock = threads,
                 .maxThreadsPerMultiProcessor = int(emulated.threads_per_multiprocessor),
                 .maxBlocksPerMultiProcessor = int(emulated.blocks_per_multiprocessor),
                 .maxThreadsDim = {threads, threads, 64},
                 .maxGridSize = {0x7FFFFFFF, 0xFFFF, 0xFFFF}};
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  *value = checked::cuda::limit_of(limit);
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  // CUDA waits here too, so the work that is queued keeps the old limit.
  vendor::wait_for_device("cudaDeviceSetLimit");
  checked::cuda::limit_of(limit) = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  vendor::wait_for_device("cudaDeviceSynchronize");
  return cudaSuccess;
}

}  // namespace granum_cuda

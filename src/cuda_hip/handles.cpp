// What the execution spaces need to take and return the runtime's own types.
#include "cuda_hip/handles.hpp"

#include <map>

#include "cuda_hip/errors.hpp"
#include "gpu/device.hpp"

namespace granum::detail::cuda_hip {

Reference instance_on(cudaStream_t stream, bool owned, const char* caller) {
  // This also gives the usual error before initialize, or on a machine with no GPU.
  const int usual = gpu::instance_of({{Backend::gpu}, caller}).device;
  // A default stream belongs to the current device, so asking about one on a thread with none would open device 0.
  if (!gpu::vendor::has_chosen_device()) gpu::vendor::set_device(usual);
  return gpu::wrap_stream(reinterpret_cast<gpu::vendor::Stream>(stream), device_of(stream), owned);
}

const cudaDeviceProp& properties_of(int device) {
  static std::mutex mutex;
  static std::map<int, cudaDeviceProp> known;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace(device);
  if (is_new) GRANUM_CHECK_CALL(cudaGetDeviceProperties(&entry->second, device));
  return entry->second;
}

}  // namespace granum::detail::cuda_hip

// The members of Kokkos::Cuda, when Checked is presented as Cuda.
#include <granum/backend/cuda/spaces.hpp>

#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "checked/cuda/handles.hpp"
#include "gpu/device.hpp"

namespace granum::detail {
namespace {

Reference instance_on(cudaStream_t stream, bool owned) {
  require_initialized("Kokkos::Cuda(stream)", "");
  gpu::vendor::Stream emulated = checked::cuda::stream_of(stream);
  return gpu::wrap_stream(emulated, emulated->device, owned && stream != nullptr);
}

}  // namespace

void check_cuda_call(cudaError_t error, const char* call, const char* file, int line) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  raise("%s:%d: %s: %s (%s)", file, line, call, cudaGetErrorString(error), cudaGetErrorName(error));
}

}  // namespace granum::detail

namespace Kokkos {

Cuda::Cuda(cudaStream_t stream, bool manage_stream)
    : ExecutionSpaceBase(granum::detail::instance_on(stream, manage_stream)) {}

cudaStream_t Cuda::cuda_stream() const {
  auto* const stream = granum::detail::gpu::instance_of({impl_handle(), "cuda_stream"}).stream;
  return stream->is_legacy ? nullptr : reinterpret_cast<cudaStream_t>(stream);
}

int Cuda::cuda_device() const { return granum::detail::gpu::instance_of({impl_handle(), "cuda_device"}).device; }

// The emulated devices are alike.
const cudaDeviceProp& Cuda::cuda_device_prop() const {
  static const cudaDeviceProp properties = [] {
    cudaDeviceProp result{};
    cudaGetDeviceProperties(&result, 0);
    return result;
  }();
  return properties;
}

}  // namespace Kokkos

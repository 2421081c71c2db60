// The members of Kokkos::Cuda that take or return CUDA's own types.
#include <granum/backend/cuda/spaces.hpp>

#include "cuda_hip/errors.hpp"
#include "cuda_hip/handles.hpp"
#include "gpu/device.hpp"

namespace cuda_hip = granum::detail::cuda_hip;
namespace gpu = granum::detail::gpu;

void granum::detail::check_cuda_call(cudaError_t error, const char* call, const char* file, int line) {
  cuda_hip::check_call(error, call, file, line);
}

namespace Kokkos {

Cuda::Cuda(cudaStream_t stream, bool manage_stream)
    : ExecutionSpaceBase(cuda_hip::instance_on(stream, manage_stream, "Kokkos::Cuda(stream)")) {}

cudaStream_t Cuda::cuda_stream() const {
  return cuda_hip::native(gpu::instance_of({impl_handle(), "cuda_stream"}).stream);
}

int Cuda::cuda_device() const { return gpu::instance_of({impl_handle(), "cuda_device"}).device; }

const cudaDeviceProp& Cuda::cuda_device_prop() const { return cuda_hip::properties_of(cuda_device()); }

}  // namespace Kokkos

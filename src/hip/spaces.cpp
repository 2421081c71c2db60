// The members of Kokkos::HIP that take or return HIP's own types.
#include <granum/backend/hip/spaces.hpp>

#include "cuda_hip/errors.hpp"
#include "cuda_hip/handles.hpp"
#include "gpu/device.hpp"

namespace cuda_hip = granum::detail::cuda_hip;
namespace gpu = granum::detail::gpu;

void granum::detail::check_hip_call(hipError_t error, const char* call, const char* file, int line) {
  cuda_hip::check_call(error, call, file, line);
}

namespace Kokkos {

HIP::HIP(hipStream_t stream, bool manage_stream)
    : ExecutionSpaceBase(cuda_hip::instance_on(stream, manage_stream, "Kokkos::HIP(stream)")) {}

hipStream_t HIP::hip_stream() const { return cuda_hip::native(gpu::instance_of({impl_handle(), "hip_stream"}).stream); }

int HIP::hip_device() const { return gpu::instance_of({impl_handle(), "hip_device"}).device; }

const hipDeviceProp_t& HIP::hip_device_prop() { return cuda_hip::properties_of(HIP().hip_device()); }

}  // namespace Kokkos

// Cuda and its memory spaces.
#pragma once

#include <cuda_runtime_api.h>

#include <granum/space/host_spaces.hpp>

namespace Kokkos {

class Cuda;

// A GPU's own memory, which the host cannot touch.
class CudaSpace : public granum::detail::MemorySpaceBase<CudaSpace, granum::detail::MemoryKind::device, unsigned> {
 public:
  using execution_space = Cuda;
  using device_type = Device<Cuda, CudaSpace>;
  static constexpr const char* name() { return "Cuda"; }
};

// Managed memory, whose pages move to the processor that uses them. SharedSpace names it portably.
class CudaUVMSpace
    : public granum::detail::MemorySpaceBase<CudaUVMSpace, granum::detail::MemoryKind::managed, unsigned> {
 public:
  using execution_space = Cuda;
  using device_type = Device<Cuda, CudaUVMSpace>;
  static constexpr const char* name() { return "CudaUVM"; }
};

// Host memory that a GPU reaches too. SharedHostPinnedSpace names it portably.
class CudaHostPinnedSpace
    : public granum::detail::MemorySpaceBase<CudaHostPinnedSpace, granum::detail::MemoryKind::pinned, unsigned> {
 public:
  using execution_space = DefaultHostExecutionSpace;
  using device_type = Device<execution_space, CudaHostPinnedSpace>;
  static constexpr const char* name() { return "CudaHostPinned"; }
};

// Runs kernels on a stream of an NVIDIA GPU.
class Cuda
    : public granum::detail::ExecutionSpaceBase<Cuda, granum::detail::Backend::gpu, CudaSpace, LayoutLeft, unsigned> {
 public:
  using device_type = Device<Cuda, CudaSpace>;
  using impl_native_graph = cudaGraph_t;
  using impl_native_graph_exec = cudaGraphExec_t;
  using impl_native_graph_node = cudaGraphNode_t;
  using ExecutionSpaceBase::ExecutionSpaceBase;

  Cuda() = default;
  // Runs on the stream's device. The stream stays the caller's, and must outlive the instance.
  explicit Cuda(cudaStream_t stream) : Cuda(stream, false) {}
  // With `manage_stream`, the last copy of the instance destroys the stream. Tpetra makes its instances so.
  Cuda(cudaStream_t stream, bool manage_stream);

  static constexpr const char* name() { return "Cuda"; }
  cudaStream_t cuda_stream() const;
  int cuda_device() const;
  const cudaDeviceProp& cuda_device_prop() const;

  cudaStream_t impl_stream() const { return cuda_stream(); }
  int impl_device() const { return cuda_device(); }
};

}  // namespace Kokkos

namespace granum::detail {

struct GpuSpaces {
  using Execution = Kokkos::Cuda;
  using Managed = Kokkos::CudaUVMSpace;
  using Pinned = Kokkos::CudaHostPinnedSpace;
};

// Throws unless `error` is cudaSuccess.
void check_cuda_call(cudaError_t error, const char* call, const char* file, int line);

}  // namespace granum::detail

#define KOKKOS_IMPL_CUDA_SAFE_CALL(call) ::granum::detail::check_cuda_call(call, #call, __FILE__, __LINE__)

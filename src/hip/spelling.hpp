// HIP's names for those of CUDA's that src/cuda_hip uses.
#pragma once

#include <hip/hip_runtime_api.h>

// HIP marks every result [[nodiscard]], and src/cuda_hip ignores some on purpose.
#pragma GCC diagnostic ignored "-Wunused-result"
#ifdef __NVCC__
#pragma nv_diag_suppress 2810
#endif

// On NVIDIA's platform these are CUDA's own macros, and HIP's constants stand for them.
#ifdef __HIP_PLATFORM_AMD__
#define cudaEventDisableTiming hipEventDisableTiming
#define cudaMemAttachGlobal hipMemAttachGlobal
// The host reads what a kernel leaves in pinned memory, which AMD's GPUs cache unless it is coherent.
#define cudaHostAllocPortable (hipHostMallocPortable | hipHostMallocCoherent)
#else
#undef cudaGetDeviceProperties
#undef cudaStreamGetCaptureInfo
#endif

inline hipError_t granum_capture_info(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id,
                                      hipGraph_t* graph = nullptr) {
  unsigned long long unused = 0;
  return hipStreamGetCaptureInfo_v2(stream, status, id != nullptr ? id : &unused, graph, nullptr, nullptr);
}
#define cudaStreamGetCaptureInfo granum_capture_info

#define cudaDeviceProp hipDeviceProp_t
#define cudaErrorCudartUnloading hipErrorDeinitialized
#define cudaErrorInvalidResourceHandle hipErrorInvalidHandle
#define cudaErrorMemoryAllocation hipErrorOutOfMemory
#define cudaErrorNoKernelImageForDevice hipErrorNoBinaryForGpu
#define cudaErrorSymbolNotFound hipErrorNotFound
#define cudaErrorTooManyPeers hipErrorPeerAccessUnsupported
#define cudaFreeHost hipHostFree
#define cudaHostAlloc hipHostMalloc

// These differ only in their prefix.
#define cudaDeviceCanAccessPeer hipDeviceCanAccessPeer
#define cudaDeviceEnablePeerAccess hipDeviceEnablePeerAccess
#define cudaDeviceSynchronize hipDeviceSynchronize
#define cudaErrorContextIsDestroyed hipErrorContextIsDestroyed
#define cudaErrorInvalidDeviceFunction hipErrorInvalidDeviceFunction
#define cudaErrorInvalidSymbol hipErrorInvalidSymbol
#define cudaErrorNotReady hipErrorNotReady
#define cudaErrorPeerAccessAlreadyEnabled hipErrorPeerAccessAlreadyEnabled
#define cudaErrorStreamCaptureImplicit hipErrorStreamCaptureImplicit
#define cudaErrorStreamCaptureInvalidated hipErrorStreamCaptureInvalidated
#define cudaErrorStreamCaptureUnsupported hipErrorStreamCaptureUnsupported
#define cudaError_t hipError_t
#define cudaEventCreate hipEventCreate
#define cudaEventCreateWithFlags hipEventCreateWithFlags
#define cudaEventDestroy hipEventDestroy
#define cudaEventElapsedTime hipEventElapsedTime
#define cudaEventQuery hipEventQuery
#define cudaEventRecord hipEventRecord
#define cudaEventSynchronize hipEventSynchronize
#define cudaEvent_t hipEvent_t
#define cudaFree hipFree
#define cudaFuncAttributes hipFuncAttributes
#define cudaFuncGetAttributes hipFuncGetAttributes
#define cudaFuncSetAttribute hipFuncSetAttribute
#define cudaGetDevice hipGetDevice
#define cudaGetDeviceCount hipGetDeviceCount
#define cudaGetDeviceProperties hipGetDeviceProperties
#define cudaGetErrorName hipGetErrorName
#define cudaGetErrorString hipGetErrorString
#define cudaGetLastError hipGetLastError
#define cudaGraphAddChildGraphNode hipGraphAddChildGraphNode
#define cudaGraphAddEmptyNode hipGraphAddEmptyNode
#define cudaGraphAddHostNode hipGraphAddHostNode
#define cudaGraphAddKernelNode hipGraphAddKernelNode
#define cudaGraphCreate hipGraphCreate
#define cudaGraphDestroy hipGraphDestroy
#define cudaGraphExecDestroy hipGraphExecDestroy
#define cudaGraphExec_t hipGraphExec_t
#define cudaGraphInstantiateWithFlags hipGraphInstantiateWithFlags
#define cudaGraphLaunch hipGraphLaunch
#define cudaGraphNode_t hipGraphNode_t
#define cudaGraphRetainUserObject hipGraphRetainUserObject
#define cudaGraphUserObjectMove hipGraphUserObjectMove
#define cudaGraph_t hipGraph_t
#define cudaHostFn_t hipHostFn_t
#define cudaHostNodeParams hipHostNodeParams
#define cudaKernelNodeParams hipKernelNodeParams
#define cudaLaunchKernel hipLaunchKernel
#define cudaMalloc hipMalloc
#define cudaMallocManaged hipMallocManaged
#define cudaMemGetInfo hipMemGetInfo
#define cudaMemcpyAsync hipMemcpyAsync
#define cudaMemcpyDefault hipMemcpyDefault
#define cudaMemset hipMemset
#define cudaMemsetAsync hipMemsetAsync
#define cudaPeekAtLastError hipPeekAtLastError
#define cudaSetDevice hipSetDevice
#define cudaStreamBeginCapture hipStreamBeginCapture
#define cudaStreamCaptureMode hipStreamCaptureMode
#define cudaStreamCaptureModeRelaxed hipStreamCaptureModeRelaxed
#define cudaStreamCaptureModeThreadLocal hipStreamCaptureModeThreadLocal
#define cudaStreamCaptureStatus hipStreamCaptureStatus
#define cudaStreamCaptureStatusActive hipStreamCaptureStatusActive
#define cudaStreamCaptureStatusInvalidated hipStreamCaptureStatusInvalidated
#define cudaStreamCaptureStatusNone hipStreamCaptureStatusNone
#define cudaStreamCreate hipStreamCreate
#define cudaStreamDestroy hipStreamDestroy
#define cudaStreamEndCapture hipStreamEndCapture
#define cudaStreamIsCapturing hipStreamIsCapturing
#define cudaStreamSynchronize hipStreamSynchronize
#define cudaStreamWaitEvent hipStreamWaitEvent
#define cudaStream_t hipStream_t
#define cudaSuccess hipSuccess
#define cudaThreadExchangeStreamCaptureMode hipThreadExchangeStreamCaptureMode
#define cudaUserObjectCreate hipUserObjectCreate
#define cudaUserObjectNoDestructorSync hipUserObjectNoDestructorSync
#define cudaUserObjectRelease hipUserObjectRelease
#define cudaUserObject_t hipUserObject_t

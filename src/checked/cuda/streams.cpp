// The emulated CUDA runtime's streams and events.
#include <chrono>

#include "checked/cuda/handles.hpp"
#include "checked/quiet.hpp"

struct CUevent_st {
  granum::detail::gpu::vendor::Event event = granum::detail::gpu::vendor::create_event();
  bool has_timing = true;
  // When its stream reached it.
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
};

granum::detail::checked::Stream granum::detail::checked::cuda::stream_of(cudaStream_t stream) {
  return stream != nullptr ? reinterpret_cast<Stream>(stream) : LockedStreams().legacy(gpu::vendor::current_device());
}

inline namespace granum_cuda {

namespace checked = granum::detail::checked;
namespace vendor = granum::detail::gpu::vendor;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  vendor::Stream created = vendor::create_stream();
  created->is_blocking = (flags & cudaStreamNonBlocking) == 0;
  *stream = reinterpret_cast<cudaStream_t>(created);
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* priority : {least, greatest})
    if (priority != nullptr) *priority = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr) return checked::cuda::failure(cudaErrorInvalidResourceHandle);
  vendor::destroy_stream(0, checked::cuda::stream_of(stream));
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  vendor::wait_for_stream(checked::cuda::stream_of(stream), "cudaStreamSynchronize");
  return cudaSuccess;
}

// As for an event, the answer is no while there is work that has not run.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  vendor::Stream queried = checked::cuda::stream_of(stream);
  const checked::LockedStreams streams;
  const bool was_busy = !queried->queue.empty();
  was_busy ? streams.run(queried->clock()) : streams.await(queried->clock());
  return was_busy ? cudaErrorNotReady : cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  vendor::make_stream_wait(checked::cuda::stream_of(stream), event->event);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  *event = new CUevent_st;
  (*event)->has_timing = (flags & cudaEventDisableTiming) == 0;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  vendor::destroy_event(0, event->event);
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  if (event->has_timing) {
    event->time = std::make_shared<std::chrono::steady_clock::time_point>();
    checked::queue_copy(checked::cuda::stream_of(stream), [time = event->time] {
      const checked::Quiet quiet;
      *time = std::chrono::steady_clock::now();
    });
  }
  vendor::record(event->event, checked::cuda::stream_of(stream));
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  vendor::wait_for_event(event->event);
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return vendor::has_happened(event->event) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (start->time == nullptr || end->time == nullptr) return checked::cuda::failure(cudaErrorInvalidResourceHandle);
  for (cudaEvent_t event : {start, end})
    if (event->time->time_since_epoch().count() == 0) return cudaErrorNotReady;
  *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
  return cudaSuccess;
}

}  // namespace granum_cuda

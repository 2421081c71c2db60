// The profiler's GPU clock, built on events. It does not check for the runtime's errors, so the program meets them
// where it would without the profiler.
#include <algorithm>
#include <list>
#include <map>

#include "cuda_hip/errors.hpp"
#include "cuda_hip/handles.hpp"
#include "gpu/device.hpp"
#include "profile/gpu_clock.hpp"

namespace granum::detail::profile::gpu_clock {
namespace {

// A span whose work may not have finished, and the events on either side of that work.
struct Queued {
  Span span;
  cudaEvent_t begin;
  cudaEvent_t end;
};

class DeviceClock {
 public:
  cudaEvent_t record(cudaStream_t stream) {
    cudaEvent_t event = nullptr;
    if (spare_.empty()) {
      cudaEventCreate(&event);
    } else {
      event = spare_.back();
      spare_.pop_back();
    }
    cudaEventRecord(event, stream);
    return event;
  }

  // Returns the spans that have finished. The queues stay short, because the host has to wait once a stream is full.
  std::vector<Span> add(Queued queued) {
    std::list<Queued>& own = queues_[queued.span.instance];
    own.push_back(std::move(queued));
    std::vector<Span> done;
    for (auto& [instance, queue] : queues_)
      for (; !queue.empty() && !cuda_hip::is_answer(cudaEventQuery(queue.front().end), cudaErrorNotReady);
           queue.pop_front())
        done.push_back(read(queue.front()));
    std::erase_if(queues_, [](const auto& entry) { return entry.second.empty(); });
    return done;
  }

  void finish(std::vector<Span>& done) {
    for (auto& [instance, queue] : queues_) {
      for (Queued& queued : queue) {
        cudaEventSynchronize(queued.end);
        done.push_back(read(queued));
      }
    }
    for (cudaEvent_t event : spare_) cudaEventDestroy(event);
    if (last_end_ != nullptr) cudaEventDestroy(last_end_);
  }

 private:
  static double seconds_between(cudaEvent_t from, cudaEvent_t to) {
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, from, to);
    return milliseconds / 1e3;
  }

  // Events give only differences, in single precision, so each span is placed after the last one read. No work starts
  // before the host has queued it, which ties the two clocks together.
  Span read(Queued& queued) {
    Span span = std::move(queued.span);
    if (last_end_ != nullptr) {
      span.start = std::max(span.start, last_end_time_ + seconds_between(last_end_, queued.begin));
      spare_.push_back(last_end_);
    }
    span.seconds = seconds_between(queued.begin, queued.end);
    spare_.push_back(queued.begin);
    last_end_ = queued.end;
    last_end_time_ = span.start + span.seconds;
    return span;
  }

  std::map<std::uint32_t, std::list<Queued>> queues_;
  std::vector<cudaEvent_t> spare_;
  cudaEvent_t last_end_ = nullptr;
  double last_end_time_ = 0;
};

// Never destroyed, because the library may stop after static objects have.
std::map<int, DeviceClock>& clocks() {
  static auto& by_device = *new std::map<int, DeviceClock>;
  return by_device;
}

}  // namespace

Mark* start(InstanceHandle handle) {
  const gpu::Instance& instance = gpu::instance_of({handle, "GRANUM_PROFILE"});
  const gpu::OnDevice scope(instance.device);
  // Querying a captured event would end the program's capture.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(cuda_hip::native(instance.stream), &capture) != cudaSuccess ||
      capture != cudaStreamCaptureStatusNone)
    return nullptr;
  return reinterpret_cast<Mark*>(clocks()[instance.device].record(cuda_hip::native(instance.stream)));
}

std::vector<Span> stop(InstanceHandle handle, Mark* started, Span span) {
  const gpu::Instance& instance = gpu::instance_of({handle, "GRANUM_PROFILE"});
  const gpu::OnDevice scope(instance.device);
  const gpu::vendor::BesideCaptures allowed;
  DeviceClock& clock = clocks()[instance.device];
  return clock.add(
      {std::move(span), reinterpret_cast<cudaEvent_t>(started), clock.record(cuda_hip::native(instance.stream))});
}

std::vector<Span> finish() {
  std::vector<Span> done;
  for (auto& [device, clock] : clocks()) {
    const gpu::OnDevice scope(device);
    clock.finish(done);
  }
  clocks().clear();
  return done;
}

}  // namespace granum::detail::profile::gpu_clock

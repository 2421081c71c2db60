// The queues of the emulated devices. Work runs only once something waits for it, which is as late as any GPU may run
// it, and it runs on the host thread that waits.
#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "checked/timeline.hpp"
#include "gpu/vendor.hpp"

namespace granum::detail::checked {

// What a stream was given while it was being captured: the operations with their arguments, as a GPU would record them.
struct Capture {
  struct Node {
    std::shared_ptr<const Launch> launch;
    std::function<void()> body;
  };

  std::uint64_t number;
  std::vector<Node> nodes;
  std::vector<std::shared_ptr<void>> kept;  // objects that must live as long as the nodes can run
};

// What is queued as a branch of a stream counts as being on a stream of its own, and follows only `after`.
struct Branch {
  std::uint64_t id;
  VectorClock after;
};

}  // namespace granum::detail::checked

struct granum::detail::gpu::vendor::StreamHandle {
  struct Work {
    checked::Operation operation;
    std::function<void()> body;
  };

  // Covers all that has been queued here, and all that this stream waits for.
  checked::VectorClock clock() const {
    checked::VectorClock result = after;
    result[id] = last_sequence;
    return result;
  }

  std::uint64_t id;
  int device;
  std::uint64_t last_sequence = 0;
  checked::VectorClock after = {};  // what events have made it wait for
  std::deque<Work> queue = {};
  checked::Capture* capture = nullptr;
  const checked::Branch* branch = nullptr;
  // As in CUDA, a device's legacy stream and its blocking streams wait for each other.
  bool is_legacy = false;
  bool is_blocking = true;
};

namespace granum::detail::checked {

using gpu::vendor::Stream;

// Holds the one lock of all streams for a scope. Work runs only under this lock, so only one operation runs at a time.
class LockedStreams {
 public:
  static constexpr int any_device = -1;

  LockedStreams();

  std::uint64_t new_id() const;
  Stream create(int device) const;
  Stream legacy(int device) const;
  // Makes the stream follow the work that it must, if it is a legacy stream or the device has one.
  void order_with_legacy(Stream stream) const;
  // Waits for its work first.
  void destroy(Stream stream) const;

  // Queues an operation, or records it if the stream is being captured.
  void enqueue(Stream stream, std::shared_ptr<const Launch> launch, std::function<void()> body) const;
  bool is_capturing(int device) const;

  // Covers all that has been queued on a device.
  VectorClock clock_of(int device) const;
  // Runs the operations that `clock` covers. This does not count as a wait, so a missing fence is still found.
  void run(const VectorClock& clock) const;
  // Runs them, and orders them before all that the host does from now on.
  void await(const VectorClock& clock) const;
  void await(const Operation& operation) const;
  // The wait that a copy to pageable memory makes. It finishes no transfer, and in strict mode it orders nothing.
  void await_incidentally(const VectorClock& clock) const;

 private:
  void run_oldest(Stream stream) const;
  void order_host_after(const VectorClock& clock) const;

  std::lock_guard<std::mutex> lock_;
};

// Runs all queued work without counting as a wait, and keeps other work from running for a scope.
struct DrainedStreams : LockedStreams {
  DrainedStreams() { run(clock_of(any_device)); }
};

// Whether nothing is queued and the host has waited for all that has run. This does not take the lock.
bool host_has_waited_for_all();

// The functions below take the lock themselves.

// Runs all queued work without counting as a wait. It is quick if there is none.
void run_queued_work();
// The same, for a program that is ending, perhaps because of a result that this work was to give. It does nothing if
// the lock is taken, since the caller may have been stopped while holding it.
void run_abandoned_work();

// Queues `body` as a copy, so that the race detector takes all its accesses for those of one thread.
void queue_copy(Stream stream, std::function<void()> body);

// Records what `work` gives the stream.
Capture capture(Stream stream, const std::function<void()>& work);
void replay(Stream stream, const std::shared_ptr<const Capture>& capture);

// What `work` gives the stream is a branch of it. The stream's later work follows that too.
void run_as_branch(Stream stream, const Branch& branch, const std::function<void()>& work);

// How many captures the calling thread has in progress. vendor::BesideCaptures sets it to 0 for a scope.
inline thread_local int own_captures = 0;

}  // namespace granum::detail::checked

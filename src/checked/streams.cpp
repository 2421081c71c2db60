// Queues operations on streams, and runs them when a wait needs them.
#include "checked/streams.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "checked/advice/advice.hpp"
#include "checked/checked.hpp"
#include "checked/happens_before.hpp"
#include "checked/report.hpp"
#include "checked/transfers.hpp"

namespace granum::detail::checked {
namespace {

// As on a GPU, a launch into a full queue blocks until there is room.
constexpr std::size_t longest_queue = 1024;

struct StreamTable {
  std::mutex mutex;
  std::map<std::uint64_t, gpu::vendor::StreamHandle> by_id;
  Stream legacy[device_count] = {};
  std::uint64_t last_id = 0;
  std::uint64_t last_sequence = 0;
};

// Never destroyed, because instances may outlive finalize.
StreamTable& stream_table() {
  static StreamTable& instance = *new StreamTable;
  return instance;
}

std::atomic<bool> waited_for_all{true};
std::atomic<std::size_t> unfinished_operations{0};

}  // namespace

LockedStreams::LockedStreams() : lock_(stream_table().mutex) {}

std::uint64_t LockedStreams::new_id() const { return ++stream_table().last_id; }

Stream LockedStreams::create(int device) const {
  const std::uint64_t id = new_id();
  return &stream_table().by_id.emplace(id, gpu::vendor::StreamHandle{id, device}).first->second;
}

Stream LockedStreams::legacy(int device) const {
  Stream& stream = stream_table().legacy[device];
  if (stream == nullptr) (stream = create(device))->is_legacy = true;
  return stream;
}

void LockedStreams::order_with_legacy(Stream stream) const {
  if (stream_table().legacy[stream->device] == nullptr || !stream->is_blocking) return;
  for (const auto& [id, other] : stream_table().by_id)
    if (other.device == stream->device && other.is_blocking && other.is_legacy != stream->is_legacy)
      join(stream->after, other.clock());
}

void LockedStreams::destroy(Stream stream) const {
  await(stream->clock());
  stream_table().by_id.erase(stream->id);
}

void LockedStreams::enqueue(Stream stream, std::shared_ptr<const Launch> launch, std::function<void()> body) const {
  if (stream->capture != nullptr) return stream->capture->nodes.push_back({std::move(launch), std::move(body)});
  if (stream->queue.size() == longest_queue) run_oldest(stream);
  order_with_legacy(stream);
  Operation operation;
  operation.launch = std::move(launch);
  operation.stream = stream->id;
  operation.sequence = stream->last_sequence = ++stream_table().last_sequence;
  operation.after = stream->after;
  operation.device = stream->device;
  if (const Branch* const branch = stream->branch) {
    operation.stream = branch->id;
    operation.after = branch->after;
    operation.is_graph_node = true;
    stream->after[branch->id] = operation.sequence;
  }
  ++unfinished_operations;
  stream->queue.push_back({std::move(operation), std::move(body)});
  waited_for_all = false;
}

bool LockedStreams::is_capturing(int device) const {
  return std::ranges::any_of(stream_table().by_id, [&](const auto& entry) {
    return entry.second.capture != nullptr && entry.second.device == device;
  });
}

VectorClock LockedStreams::clock_of(int device) const {
  VectorClock clock;
  for (const auto& [id, stream] : stream_table().by_id)
    if (device == any_device || stream.device == device) join(clock, stream.clock());
  return clock;
}

void LockedStreams::run_oldest(Stream stream) const {
  auto [operation, body] = std::move(stream->queue.front());
  stream->queue.pop_front();
  run(operation.after);
  begin_operation(std::move(operation));
  current.is_alone =
      !current.operation->is_graph_node && std::ranges::all_of(stream_table().by_id, [&](const auto& other) {
        return &other.second == stream || other.second.queue.empty();
      });
  const Context callers = std::exchange(context, {});
  body();
  context = callers;
  end_operation();
  --unfinished_operations;
}

void LockedStreams::run(const VectorClock& clock) const {
  for (const auto& [id, sequence] : clock) {
    const auto found = stream_table().by_id.find(id);
    if (found == stream_table().by_id.end()) continue;
    Stream stream = &found->second;
    while (!stream->queue.empty() && stream->queue.front().operation.sequence <= sequence) run_oldest(stream);
  }
}

void LockedStreams::await(const VectorClock& clock) const {
  if (IncidentalWaits::depth > 0 && is_strict) return run(clock);
  end_copies(clock);
  order_host_after(clock);
}

void LockedStreams::await_incidentally(const VectorClock& clock) const {
  is_strict ? run(clock) : order_host_after(clock);
}

void LockedStreams::order_host_after(const VectorClock& clock) const {
  run(clock);
  const std::uint64_t latest = stream_table().last_sequence;
  mark_awaited(clock, latest);
  std::uint64_t first_pending = latest + 1;
  for (const auto& [id, stream] : stream_table().by_id)
    if (!stream.queue.empty()) first_pending = std::min(first_pending, stream.queue.front().operation.sequence);
  forget_before(first_pending);
  waited_for_all = first_pending > latest && all_awaited();
}

void LockedStreams::await(const Operation& operation) const {
  VectorClock clock = operation.after;
  clock[operation.stream] = operation.sequence;
  await(clock);
}

bool host_has_waited_for_all() { return waited_for_all; }

void run_queued_work() {
  if (unfinished_operations != 0) const DrainedStreams drained;
}

void run_abandoned_work() {
  if (!stream_table().mutex.try_lock()) return;
  stream_table().mutex.unlock();
  run_queued_work();
}

void queue_copy(Stream stream, std::function<void()> body) {
  if (is_advising) advice::note_queued_copy();
  const LockedStreams streams;
  streams.enqueue(stream, launch_from_here(Launch::Kind::copy), [body = std::move(body)] {
    ThreadState copy;
    context.thread = &copy;
    body();
  });
}

Capture capture(Stream stream, const std::function<void()>& work) {
  static std::atomic<std::uint64_t> count;
  Capture capture{++count, {}, {}};
  const auto record_into = [&](Capture* target) {
    const LockedStreams streams;
    stream->capture = target;
    own_captures += target != nullptr ? 1 : -1;
  };
  record_into(&capture);
  try {
    work();
  } catch (...) {
    record_into(nullptr);
    throw;
  }
  record_into(nullptr);
  return capture;
}

void run_as_branch(Stream stream, const Branch& branch, const std::function<void()>& work) {
  const auto end_branch = [](Stream branched) { branched->branch = nullptr; };
  const std::unique_ptr<gpu::vendor::StreamHandle, decltype(end_branch)> scope(stream);
  stream->branch = &branch;
  work();
}

void replay(Stream stream, const std::shared_ptr<const Capture>& capture) {
  const LockedStreams streams;
  for (const Capture::Node& node : capture->nodes)
    streams.enqueue(stream, node.launch, [capture, &node] { node.body(); });
}

}  // namespace granum::detail::checked

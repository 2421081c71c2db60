// The history of kernels and copies, and the order that streams, events and fences put them in.
//
// Kernels and copies run one at a time, and within them one thread at a time. So a single counter gives a time to
// every segment, and the time of an access leads back to the kernel and the thread that made it.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <granum/runtime/gpu.hpp>

#include "checked/origin.hpp"
#include "checked/packed_array.hpp"
#include "checked/stamp.hpp"

namespace granum::detail::checked {

// Maps a stream to a sequence number. It covers the operations of that stream up to and including that number.
using VectorClock = std::map<std::uint64_t, std::uint64_t>;

inline void join(VectorClock& clock, const VectorClock& other) {
  for (const auto& [stream, sequence] : other) clock[stream] = std::max(clock[stream], sequence);
}

// What one thread does between two of its synchronizations. All its accesses have the same time.
struct [[gnu::may_alias]] Segment {
  std::uint64_t item;      // the iteration or the league rank
  std::uint32_t released;  // the number of the first release that published it, or 0
  std::uint16_t team_rank;
  std::uint16_t lane;
};

// A kernel or a copy on a stream.
struct Operation {
  enum class Kind { copy, box, league };
  static constexpr std::uint64_t not_awaited = ~std::uint64_t{0};

  // These are set when it is queued.
  std::shared_ptr<const Launch> launch;
  std::uint64_t stream = 0;
  std::uint64_t sequence = 0;  // counts the operations of all streams in the order in which they were queued
  VectorClock after;           // what events have made its stream wait for
  int device = 0;
  bool is_graph_node = false;

  // These let a report name an iteration or a thread. A kernel sets them as it runs.
  Kind kind = Kind::copy;
  unsigned vector_length = 1;
  std::vector<gpu::Axis> axes;  // empty if a segment's item is the index itself
  bool first_fastest = true;

  Stamp start = 0;
  std::vector<Segment> segments;  // filled when it ends, if there is room
  // The latest sequence number when the host waited for this operation. It happens before all with a higher one.
  std::uint64_t awaited_at = not_awaited;
};

// The operation that is running.
struct CurrentOperation {
  Operation* operation = nullptr;
  unsigned device_bit = 0;
  PackedArray<Segment> segments = {};
  Stamp next = tick;  // the time of the next segment
  Stamp start = 0;
  Stamp ordered_below = 0;  // every access with a lower stamp happens before this operation
  bool is_alone = false;    // whether no other stream has work queued
  std::uint32_t releases = 0;

  // The teams of a league run one at a time too. These times belong to the one that is running.
  Stamp team_start = never;
  Stamp team_synced = 0;    // its last barrier
  Stamp team_released = 0;  // releases have published all its segments before this
};
[[gnu::visibility("hidden")]] extern CurrentOperation current;

inline bool in_current_operation(Stamp stamp) { return stamp >= current.start; }
inline bool in_team() { return current.team_start != never; }
// The stamp must be of the current operation.
[[gnu::always_inline]] inline Segment& current_segment(Stamp stamp) {
  return current.segments[(stamp - current.start) / tick];
}

void begin_operation(Operation operation);
void end_operation();

// Null if the operation has been forgotten. It then counts as happening before everything.
const Operation* operation_of(Stamp stamp);
// Null if the operation's segments were not kept.
const Segment* segment_of(const Operation& operation, Stamp stamp);

bool happens_before(const Operation& earlier, const Operation& later);
// Whether the host has waited for the operation that made this access.
bool happens_before_host(Stamp stamp);

// Notes that the host has waited for the operations that `clock` covers.
void mark_awaited(const VectorClock& clock, std::uint64_t latest_sequence);
// Whether the host has waited for every operation that has run, or for those of them that `clock` covers.
bool all_awaited();
bool all_awaited(const VectorClock& clock);
// Forgets the oldest operations, as long as they happen before all with this sequence number or a higher one.
void forget_before(std::uint64_t first_pending_sequence);

}  // namespace granum::detail::checked

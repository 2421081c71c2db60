// Implements gpu/vendor.hpp for the emulated devices: memory comes from the arena, and work goes to the streams.
#include "gpu/vendor.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <granum/backend/lock_step.hpp>
#include <granum/base/failure.hpp>

#include "checked/advice/advice.hpp"
#include "checked/arena.hpp"
#include "checked/copies.hpp"
#include "checked/grid.hpp"
#include "checked/streams.hpp"

namespace granum::detail::gpu::vendor {

using checked::Allocation;
using checked::arena;
using checked::LockedStreams;

struct EventHandle {
  checked::VectorClock clock;
  bool was_queried = false;
};

namespace {

thread_local int chosen_device = -1;

// Refuses what a GPU's runtime refuses during a capture.
void refuse_if(bool capturing, const char* action) {
  if (capturing)
    raise("%s: a stream is being captured; meanwhile, make and drop no View, and wait for nothing", action);
}

}  // namespace

bool is_under_sanitizer() { return true; }

int count_devices() noexcept { return checked::device_count; }
std::string why_no_device() { return "none is visible"; }
int current_device() { return std::max(chosen_device, 0); }
bool has_chosen_device() { return chosen_device >= 0; }
void set_device(int device) { chosen_device = device; }
void close_devices() noexcept {}
void connect_peer(int) {}

// The limits of a block are an A100's or an MI250's. Few multiprocessors and small teams mean fewer switches between
// fibers.
DeviceLimits open_device(int) {
  constexpr std::size_t shared_overhead = gpu_is_in_lock_step ? 0 : 1 << 10;
  constexpr std::size_t shared = gpu_is_in_lock_step ? 64 << 10 : 164 << 10;
  return {.name = "emulated GPU",
          .architecture = "on the CPU",
          .memory_bytes = checked::physical_bytes(),
          .warp_width = warp_width,
          .usual_team_threads = 2 * warp_width,
          .multiprocessors = 2,
          .threads_per_multiprocessor = 2048,
          .blocks_per_multiprocessor = 32,
          .registers_per_multiprocessor = 65536,
          .shared_per_multiprocessor = shared,
          .shared_per_block = shared - shared_overhead,
          .shared_overhead_per_block = shared_overhead,
          .uses_pageable_late = false};
}

void* allocate(MemoryKind kind, std::size_t bytes) {
  refuse_if(kind != MemoryKind::host && checked::own_captures > 0, "allocating");
  const Allocation* const allocation = checked::allocate_in_arena({kind, current_device()}, bytes);
  return allocation != nullptr ? allocation->data : nullptr;
}

void free(Place place, void* data) noexcept {
  // Memory that a GPU reaches has shadow cells, which a kernel on another host thread may be packing.
  std::optional<LockedStreams> streams;
  if (place.kind != MemoryKind::host) streams.emplace();
  checked::free_in_arena(*arena.find(data));
}

void wait_as_freeing() {
  refuse_if(checked::own_captures > 0, "freeing memory");
  const LockedStreams streams;
  streams.await(streams.clock_of(current_device()));
}

std::size_t free_bytes() {
  return checked::physical_bytes() - checked::allocated_bytes({MemoryKind::device, current_device()});
}

int device_holding(const void* data) {
  const Allocation* const allocation = arena.find(data);
  const bool on_device = !is_pageable(data) && allocation->place.kind != MemoryKind::pinned;
  return on_device ? allocation->place.device : -1;
}

bool is_pageable(const void* data) {
  const Allocation* const allocation = arena.find(data);
  return allocation == nullptr || allocation->place.kind == MemoryKind::host;
}

Stream create_stream() { return LockedStreams().create(current_device()); }
void destroy_stream(int, Stream stream) noexcept { LockedStreams().destroy(stream); }

void wait_for_stream(Stream stream, std::string_view) {
  const LockedStreams streams;
  refuse_if(stream->capture != nullptr, "waiting for an instance");
  streams.order_with_legacy(stream);
  streams.await(stream->clock());
  if (checked::all_awaited(stream->after)) stream->after.clear();
}

void wait_for_device(std::string_view) {
  const LockedStreams streams;
  refuse_if(streams.is_capturing(current_device()), "waiting for the device");
  streams.await(streams.clock_of(current_device()));
}

std::uint64_t capture_of(Stream stream) {
  const LockedStreams streams;
  return stream->capture != nullptr ? stream->capture->number : 0;
}

void keep_with_capture(Stream stream, std::shared_ptr<void> object) {
  const LockedStreams streams;
  stream->capture->kept.push_back(std::move(object));
}

BesideCaptures::BesideCaptures() : mode_(std::exchange(checked::own_captures, 0)) {}
BesideCaptures::~BesideCaptures() { checked::own_captures = mode_; }

Event create_event() { return new EventHandle; }
void destroy_event(int, Event event) noexcept { delete event; }

void record(Event event, Stream stream) {
  const LockedStreams streams;
  streams.order_with_legacy(stream);
  *event = {stream->clock()};
}

// The first query says no unless the host has already waited. That exposes programs that count on a yes.
bool has_happened(Event event) {
  const LockedStreams streams;
  streams.run(event->clock);
  if (!std::exchange(event->was_queried, true) && !checked::all_awaited(event->clock)) return false;
  streams.await(event->clock);
  return true;
}

void wait_for_event(Event event) { LockedStreams().await(event->clock); }

void make_stream_wait(Stream stream, Event event) {
  const LockedStreams streams;
  checked::join(stream->after, event->clock);
}

void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  checked::queue_copy(
      stream, [=] { checked::move_bytes(static_cast<char*>(to), checked::access_at(from, bytes, nullptr), true); });
  // The program may use pageable memory again on return, so such a copy cannot stay queued.
  if (!is_pageable(to) && !is_pageable(from)) return;
  const bool is_upload = device_holding(to) >= 0;
  const LockedStreams streams;
  if (stream->capture != nullptr) return;
  // For an upload a GPU's runtime only takes the data, so the program cannot count on a wait.
  if (is_upload)
    streams.run(stream->clock());
  else
    streams.await_incidentally(stream->clock());
}

void set(Stream stream, void* to, char byte, std::size_t bytes) {
  checked::queue_copy(stream, [=] { checked::fill_bytes(static_cast<char*>(to), byte, bytes); });
}

KernelLimits prepare_kernel(const void* kernel, const DeviceLimits&, std::string_view) {
  constexpr unsigned limit = checked::max_block_threads;
  const unsigned bound = static_cast<const checked::KernelEntry*>(kernel)->max_threads;
  return {.max_threads = static_cast<int>(bound != 0 ? std::min(bound, limit) : limit),
          .registers = 32,
          .static_shared = exchange_words * sizeof(std::uint32_t)};
}

void launch(Stream stream, const KernelLaunch& launch, std::string_view label) {
  const auto& [kernel, shape, arguments, choice] = launch;
  const auto& entry = *static_cast<const checked::KernelEntry*>(kernel);
  checked::Grid grid{.kernel = entry.run,
                     .driver = {static_cast<const char*>(arguments[0]), entry.driver_bytes},
                     .functor = {static_cast<const char*>(arguments[1]), entry.functor_bytes},
                     .blocks = shape.blocks,
                     .threads_x = shape.threads_x,
                     .threads_y = shape.threads_y,
                     .shared_bytes = shape.shared_bytes,
                     .quiet = checked::context.quiet};
  if (checked::is_advising) checked::advice::note_launch(stream, label);
  const LockedStreams streams;
  streams.enqueue(stream, checked::launch_from_here(checked::Launch::Kind::kernel, label),
                  [grid = std::move(grid)] { checked::run_grid(grid); });
}

}  // namespace granum::detail::gpu::vendor

// What the compiled GPU code asks of a vendor's runtime. Calls act on the current device, and throw on an error.
#pragma once

#include <memory>
#include <string>

#include <granum/runtime/gpu_plans.hpp>
#include <granum/runtime/memory.hpp>

#include "planning/device_limits.hpp"

namespace granum::detail::gpu {

struct KernelLaunch {
  const void* kernel;
  LaunchShape shape;
  void** arguments;
  ShapeChoice choice;
};

}  // namespace granum::detail::gpu

namespace granum::detail::gpu::vendor {

struct StreamHandle;
struct EventHandle;
using Stream = StreamHandle*;
using Event = EventHandle*;

// Whether a tool of the back end watches this process's memory accesses. It can be asked at any time.
bool is_under_sanitizer();

int count_devices() noexcept;
std::string why_no_device();
int current_device();
// False on a thread that has not used a GPU yet, although current_device returns 0 there.
bool has_chosen_device();
void set_device(int device);
DeviceLimits open_device(int device);
void close_devices() noexcept;
// Lets the current device's kernels reach the memory of `peer`, where the hardware allows.
void connect_peer(int peer);

// Returns null if there is no room.
void* allocate(MemoryKind kind, std::size_t bytes);
// Makes the block's own device current, and waits for work that may use the memory.
void free(Place place, void* data) noexcept;
// Waits as `free` does. Unlike wait_for_device, it leaves the captures of other threads intact.
void wait_as_freeing();
std::size_t free_bytes();
// Returns -1 for memory that is on no device.
int device_holding(const void* data);
bool is_pageable(const void* data);

Stream create_stream();
// Work that is already queued still runs.
void destroy_stream(int device, Stream stream) noexcept;
void wait_for_stream(Stream stream, std::string_view label);
void wait_for_device(std::string_view label);

// Returns a number that identifies the stream's capture, or 0 if it is in none. During a capture, work is not run but
// recorded in a graph, which can run later and any number of times.
std::uint64_t capture_of(Stream stream);
// Keeps `object` until no graph that comes from the stream's capture can run. Its destructor must not call the
// vendor's runtime.
void keep_with_capture(Stream stream, std::shared_ptr<void> object);

// A capture forbids allocating, freeing and waiting, even on other streams. While one of these exists, the
// calling thread may do them.
class BesideCaptures {
 public:
  BesideCaptures();
  ~BesideCaptures();
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;

 private:
  int mode_;
};

Event create_event();
void destroy_event(int device, Event event) noexcept;
void record(Event event, Stream stream);
bool has_happened(Event event);
void wait_for_event(Event event);
void make_stream_wait(Stream stream, Event event);

void copy(Stream stream, void* to, const void* from, std::size_t bytes);
void set(Stream stream, void* to, char byte, std::size_t bytes);

// Loads the kernel, and lets it use all the shared memory that a block can have.
KernelLimits prepare_kernel(const void* kernel, const DeviceLimits& device, std::string_view label);
void launch(Stream stream, const KernelLaunch& launch, std::string_view label);

}  // namespace granum::detail::gpu::vendor

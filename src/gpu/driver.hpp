// What the compiled GPU code asks of a vendor's runtime. Calls act on the current device, and throw on an error.
#pragma once

#include <string>
#include <utility>

#include <granum/runtime/memory.hpp>

namespace granum::detail::gpu {

struct DeviceLimits {
  std::string name;
  std::string architecture;
  std::size_t memory_bytes;
  int warp_width;
  int usual_team_threads;  // what AUTO gives unless the league or the kernel calls for another size
  int multiprocessors;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
  int registers_per_multiprocessor;
  std::size_t shared_per_multiprocessor;
  std::size_t shared_per_block;
  std::size_t shared_overhead_per_block;
  // Whether the host may touch managed memory while a kernel is still ending.
  bool can_poll;
  // Whether a copy from pageable memory may still be reading it when the call returns.
  bool reads_pageable_late;

  int resident_threads() const { return multiprocessors * threads_per_multiprocessor; }
};

struct KernelLimits {
  int max_threads;
  int registers;
  std::size_t static_shared;
};

namespace driver {

struct StreamHandle;
struct EventHandle;
using Stream = StreamHandle*;
using Event = EventHandle*;

int count_devices() noexcept;
int current_device();
void set_device(int device);
DeviceLimits open_device(int device);
void close_devices() noexcept;
// Lets the current device's kernels reach the memory of `peer`, where the hardware allows.
void connect_peer(int peer);

// Null if there is no room.
void* allocate(MemoryKind kind, std::size_t bytes);
// Waits for work that may use the memory.
void free(MemoryKind kind, void* data) noexcept;
std::pair<std::size_t, std::size_t> free_and_total_bytes();
// -1 for memory on no device.
int device_holding(const void* data);
bool is_pageable(const void* data);

Stream create_stream();
// Waits for its work first.
void destroy_stream(Stream stream) noexcept;
void wait_for_stream(Stream stream, std::string_view label);
bool is_idle(Stream stream, std::string_view label);
void wait_for_device(std::string_view label);

Event create_event();
void destroy_event(Event event) noexcept;
void record(Event event, Stream stream);
bool has_happened(Event event);
void wait_for_event(Event event);
void make_stream_wait(Stream stream, Event event);

void copy(Stream stream, void* to, const void* from, std::size_t bytes);
void set(Stream stream, void* to, char byte, std::size_t bytes);

// Also lets the kernel use all the shared memory that a block can have.
KernelLimits prepare_kernel(const void* kernel, const DeviceLimits& device, std::string_view label);
void launch(Stream stream, const void* kernel, unsigned blocks, unsigned lanes, unsigned rows, std::size_t shared_bytes,
            void** arguments, std::string_view label);

}  // namespace driver
}  // namespace granum::detail::gpu

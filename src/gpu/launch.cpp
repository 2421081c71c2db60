// A launch's working memory, the launch itself, and the wait for its result.
#include <granum/base/failure.hpp>

#include "gpu/device.hpp"
#include "host/spin.hpp"
#include "settings.hpp"

namespace granum::detail::gpu {
namespace {

// The tag comes first in a mailbox, and the value after it, aligned for any type.
constexpr std::size_t mailbox_value_offset = 256;
// Asking the stream takes a microsecond or two, so short kernels should be done before the first time.
constexpr long spins_between_queries = 256;

thread_local const Recording* recording = nullptr;

// Returns whether the buffer is new. Kernels that still use the old one are safe, as with any freed block.
bool grow(Buffer& buffer, Place place, std::size_t bytes, std::string_view label) {
  if (buffer.data() != nullptr && bytes <= buffer.capacity()) return false;
  buffer = Buffer();
  buffer = Buffer(place, bytes, label);
  return true;
}

}  // namespace

Recording::Recording(Instance& own, std::function<void(const KernelLaunch&)> taker)
    : instance(own), take(std::move(taker)) {
  recording = this;
}

Recording::~Recording() { recording = nullptr; }

void Instance::prepare() {
  constexpr std::string_view label = "Kokkos::initialize";
  counters = Buffer({MemoryKind::device, device}, 1, label);
  driver::set(stream, counters.data(), 0, counters.capacity());
  partials = Buffer({MemoryKind::device, device}, std::size_t{64} << 10, label);
  mailbox = Buffer({MemoryKind::pinned, device}, 2 * mailbox_value_offset, label);
  *reinterpret_cast<std::uint32_t*>(mailbox.data()) = 0;
}

Launch::Launch(const Dispatch& dispatch, const void* kernel)
    : instance_(recording != nullptr ? recording->instance : instance_of(dispatch)),
      label_(dispatch.label),
      kernel_(kernel),
      callers_device_(OnDevice::enter(instance_.device)) {
  try {
    limits_ = &instance_.device_state.limits_of(kernel, label_);
  } catch (...) {
    OnDevice::leave(callers_device_);
    throw;
  }
}

Launch::~Launch() {
  if (locked_) instance_.mutex.unlock();
  OnDevice::leave(callers_device_);
}

void Launch::plan(std::uint32_t blocks, std::uint32_t threads, std::size_t shared_bytes) {
  blocks_ = blocks;
  lanes_ = threads;
  shared_bytes_ = shared_bytes;
}

void Launch::lock() {
  if (locked_) return;
  instance_.mutex.lock();
  locked_ = true;
  if (++instance_.stamp != 0) return;
  // The stamps have come round, so old ones could pass for new.
  instance_.stamp = 1;
  instance_.status = Buffer();
  instance_.mailbox = Buffer();
}

char* Launch::reserve(Memory memory, std::size_t bytes) {
  lock();
  Buffer* const buffers[] = {&instance_.counters, &instance_.status,  &instance_.partials,
                             &instance_.slots,    &instance_.scratch, &instance_.functor};
  Buffer& buffer = *buffers[static_cast<int>(memory)];
  const bool starts_as_zero = memory == Memory::counters || memory == Memory::status;
  if (grow(buffer, {MemoryKind::device, instance_.device}, bytes, label_) && starts_as_zero)
    driver::set(instance_.stream, buffer.data(), 0, buffer.capacity());
  return buffer.data();
}

Mailbox Launch::reserve_mailbox(std::size_t bytes) {
  if (recording != nullptr)
    raise("graph node \"%s\" would return its result to the host; reduce into a View", std::string(label_).c_str());
  lock();
  const bool is_new =
      grow(instance_.mailbox, {MemoryKind::pinned, instance_.device}, mailbox_value_offset + bytes, label_);
  auto* const tag = reinterpret_cast<std::uint32_t*>(instance_.mailbox.data());
  if (is_new) *tag = 0;
  return {instance_.mailbox.data() + mailbox_value_offset, tag, instance_.stamp};
}

const void* Launch::upload(const void* data, std::size_t bytes) {
  char* const copy = reserve(Memory::functor, bytes);
  driver::copy(instance_.stream, copy, data, bytes);
  if (instance_.device_state.limits.reads_pageable_late) driver::wait_for_stream(instance_.stream, label_);
  return copy;
}

void Launch::run(const void* driver, const void* functor) {
  if (blocks_ == 0) return;
  void* arguments[] = {const_cast<void*>(driver), const_cast<void*>(functor)};
  if (recording != nullptr) return recording->take({kernel_, blocks_, lanes_, rows_, shared_bytes_, arguments});
  driver::launch(instance_.stream, kernel_, blocks_, lanes_, rows_, shared_bytes_, arguments, label_);
}

// Polling the mailbox sees the result some microseconds before the stream would report the kernel's end.
const void* Launch::collect() {
  if (!rings_ || runs_plain || !instance_.device_state.limits.can_poll)
    driver::wait_for_stream(instance_.stream, label_);
  const std::atomic_ref tag(*reinterpret_cast<std::uint32_t*>(instance_.mailbox.data()));
  const auto delivered = [&] { return !rings_ || tag.load(std::memory_order_acquire) == instance_.stamp; };
  for (host::Spinner spinner; !delivered(); spinner.pause()) {
    // A kernel that faults never delivers, and only the stream can tell.
    if ((spinner.spins() + 1) % spins_between_queries == 0 && driver::is_idle(instance_.stream, label_) && !delivered())
      raise("kernel \"%s\" ended without a result; look for a barrier or collective that only part of a team reaches",
            std::string(label_).c_str());
  }
  return instance_.mailbox.data() + mailbox_value_offset;
}

}  // namespace granum::detail::gpu

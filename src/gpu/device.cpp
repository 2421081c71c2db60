// The GPUs in use and their instances.
#include "gpu/device.hpp"

#include <bit>
#include <ostream>

#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "core/backends.hpp"
#include "gpu/copy.hpp"

namespace granum::detail::gpu {
namespace {

// The devices in the order in which they were opened, so the default one is first. They are never destroyed, because
// instances may outlive finalize.
Device* devices[max_devices];
std::atomic<int> open_devices{0};
std::mutex opening;

// Returns the device, and sets it up if this is its first use.
Device& open(int id) {
  const std::lock_guard lock(opening);
  const int count = open_devices;
  for (int i = 0; i < count; ++i)
    if (devices[i]->id == id) return *devices[i];

  const OnDevice scope(id);
  auto* device = new Device{id, vendor::open_device(id), {}, {}, {}, {}};
  device->default_instance = Reference(new Instance(*device, vendor::create_stream(), true));
  device->side_instance = Reference(new Instance(*device, vendor::create_stream(), true));
  load_copy_kernels(*device);
  for (int i = 0; i < count; ++i) {
    vendor::connect_peer(devices[i]->id);
    const OnDevice other(devices[i]->id);
    vendor::connect_peer(id);
  }
  devices[count] = device;
  open_devices = count + 1;
  return *device;
}

Reference numbered(Instance* instance) {
  instance->number = InstanceBase::next_number();
  return Reference(instance);
}

}  // namespace

// A thread that had no device keeps this one, because restoring device 0 would create a context on it.
int OnDevice::enter(int device) {
  if (device < 0) return -1;
  const int previous = vendor::current_device();
  if (previous == device) return -1;
  const bool had_one = vendor::has_chosen_device();
  vendor::set_device(device);
  return had_one ? previous : -1;
}

void OnDevice::leave(int previous) noexcept {
  try {
    if (previous >= 0) vendor::set_device(previous);
  } catch (const std::exception& error) {
    warn("device %d could not be made current again: %s", previous, error.what());
  }
}

const LoadedKernel& Device::load(const void* kernel, std::string_view label) {
  {
    const std::shared_lock lock(kernels_mutex);
    if (const auto found = kernels.find(kernel); found != kernels.end()) return found->second;
  }
  const KernelLimits prepared = vendor::prepare_kernel(kernel, limits, label);
  const std::lock_guard lock(kernels_mutex);
  const auto [entry, is_new] = kernels.try_emplace(kernel, LoadedKernel{prepared, nullptr});
  if constexpr (specializer::exists)
    if (is_new) entry->second.watched = specializer::watch(id, limits, prepared);
  return entry->second;
}

Instance::Instance(Device& home, vendor::Stream handle, bool owned)
    : device_state(home), stream(handle), owns_stream(owned), own_workspace_(home.id, handle, false) {
  device = home.id;
}

// Kokkos frees an instance's memory here, and so waits for the whole device.
Instance::~Instance() {
  own_workspace_ = Workspace(device, stream, false);
  mailbox = Buffer();
  wait_to_free();
  if (owns_stream) vendor::destroy_stream(device, stream);
}

void Instance::prepare() {
  constexpr std::string_view label = "Kokkos::initialize";
  constexpr std::size_t usual_partials_bytes = std::size_t{64} << 10;
  own_workspace_.reserve(Workspace::Part::counters, sizeof(std::uint32_t), label);
  own_workspace_.reserve(Workspace::Part::partials, usual_partials_bytes, label);
  reserve_mailbox(1, label);
}

Workspace& Instance::workspace() {
  const std::uint64_t capture = vendor::capture_of(stream);
  if (capture == 0) return own_workspace_;
  // The capture owns the workspace, and cannot end while its stream is in use, so the reference stays valid.
  if (const auto known = capture_workspace_.lock(); known != nullptr && capture == capture_) return *known;
  const auto made = std::make_shared<Workspace>(device, stream, true);
  vendor::keep_with_capture(stream, made);
  capture_ = capture;
  capture_workspace_ = made;
  return *made;
}

char* Instance::reserve_mailbox(std::size_t bytes, std::string_view label) {
  if (bytes > mailbox.capacity() || mailbox.data() == nullptr)
    mailbox = Buffer({MemoryKind::pinned, device}, std::bit_ceil(std::max(bytes, block_granule)), label);
  return mailbox.data();
}

void Instance::wait(std::string_view label) const {
  specializer::around_wait(device, stream, [&] { vendor::wait_for_stream(stream, label); });
}

void Instance::finish_with_pageable(std::string_view label) const {
  if (device_state.limits.uses_pageable_late && vendor::capture_of(stream) == 0) vendor::wait_for_stream(stream, label);
}

void start(int device) {
  if (device < 0) return;
  if constexpr (specializer::exists) specializer::start(device);
  // The device stays current, for the program's own calls to the vendor's runtime.
  vendor::set_device(device);
  const Device& opened = open(device);
  Instance& instance = *static_cast<Instance*>(opened.default_instance.get());
  instance.prepare();
  if constexpr (specializer::exists)
    specializer::note_own_streams(instance.stream, static_cast<Instance*>(opened.side_instance.get())->stream);
}

void stop() {
  if constexpr (specializer::exists) specializer::stop();
  free_staging();
  const int count = open_devices.exchange(0);
  for (int i = 0; i < count; ++i) devices[i]->default_instance = devices[i]->side_instance = {};
  if (count > 0) vendor::close_devices();
}

Instance& instance_of(Dispatch dispatch) {
  require_initialized("running", dispatch.label);
  if (dispatch.handle.instance != nullptr) return *static_cast<Instance*>(dispatch.handle.instance);
  if (open_devices == 0)
    raise(
        "\"%s\" needs %s, but there is no GPU to use (%s); use a host execution space and host memory, "
        "or a host build",
        std::string(dispatch.label).c_str(), name_of(Backend::gpu), vendor::why_no_device().c_str());
  return *static_cast<Instance*>(devices[0]->default_instance.get());
}

Reference make_instance(int device) {
  const OnDevice scope(device);
  return numbered(new Instance(open(device), vendor::create_stream(), true));
}

Reference wrap_stream(vendor::Stream stream, int device, bool owned) {
  return numbered(new Instance(open(device), stream, owned));
}

InstanceHandle handle_near(const void* data, std::string_view label, bool aside) {
  Device* device = &instance_of({{Backend::gpu}, label}).device_state;
  if (open_devices > 1) {
    const OnDevice scope(device->id);
    if (const int holder = vendor::device_holding(data); holder >= 0) device = &open(holder);
  }
  if (aside) return {Backend::gpu, device->side_instance.get()};
  return {Backend::gpu, device == devices[0] ? nullptr : device->default_instance.get()};
}

bool is_capturing(InstanceHandle handle) {
  const Instance& instance = instance_of({handle, "Kokkos::deep_copy"});
  const OnDevice scope(instance.device);
  return vendor::capture_of(instance.stream) != 0;
}

void keep_for_replays(InstanceHandle handle, Buffer buffer) {
  Instance& instance = instance_of({handle, "Kokkos::deep_copy"});
  const OnDevice scope(instance.device);
  const std::lock_guard lock(instance.mutex);
  instance.workspace().keep(std::move(buffer));
}

void fence(InstanceHandle handle, std::string_view label) {
  if (open_devices == 0) return;
  const Instance& instance = instance_of({handle, label});
  const OnDevice scope(instance.device);
  instance.wait(label);
}

void fence_all(std::string_view label) {
  for (int i = 0; i < open_devices; ++i) {
    const OnDevice scope(devices[i]->id);
    specializer::around_wait(devices[i]->id, {}, [&] { vendor::wait_for_device(label); });
  }
}

void wait_as_freeing() {
  for (int i = 0; i < open_devices; ++i) {
    const OnDevice scope(devices[i]->id);
    specializer::around_wait(devices[i]->id, {}, vendor::wait_as_freeing);
  }
}

void describe(InstanceHandle handle, std::ostream& out, bool verbose) {
  out << name_of(Backend::gpu) << ": ";
  if (open_devices == 0) {
    out << "no GPU to use (" << vendor::why_no_device() << ")\n";
    return;
  }
  const Device& device = instance_of({handle, "print_configuration"}).device_state;
  const DeviceLimits& limits = device.limits;
  out << "device " << device.id << ", " << limits.name << ", " << limits.architecture << ", "
      << (limits.memory_bytes >> 20) << " MiB\n";
  if (verbose)
    out << "  " << limits.multiprocessors << " multiprocessors of " << limits.threads_per_multiprocessor
        << " threads and " << limits.shared_per_multiprocessor << " bytes of shared memory\n";
}

}  // namespace granum::detail::gpu

// The GPUs in use and their instances.
#include "gpu/device.hpp"

#include <ostream>

#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "backends.hpp"
#include "gpu/copy.hpp"

namespace granum::detail::gpu {
namespace {

// In the order in which they were opened, the default one first. Never destroyed: instances may outlive finalize.
Device* devices[max_devices];
std::atomic<int> open_devices{0};
std::mutex opening;

// Each wait for all devices takes a number as it begins, and shows it when it ends.
std::atomic<std::uint64_t> waits_begun{0};
std::atomic<std::uint64_t> waits_ended{0};

Device& open(int id) {
  const std::lock_guard lock(opening);
  const int count = open_devices;
  for (int i = 0; i < count; ++i)
    if (devices[i]->id == id) return *devices[i];

  const OnDevice scope(id);
  auto* device = new Device{id, driver::open_device(id), {}, {}, {}};
  device->default_instance = Reference(new Instance(*device, driver::create_stream(), true));
  for (int i = 0; i < count; ++i) {
    driver::connect_peer(devices[i]->id);
    const OnDevice other(devices[i]->id);
    driver::connect_peer(id);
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

int OnDevice::enter(int device) {
  const int callers = driver::current_device();
  if (callers == device) return -1;
  driver::set_device(device);
  return callers;
}

void OnDevice::leave(int callers) noexcept {
  try {
    if (callers >= 0) driver::set_device(callers);
  } catch (const std::exception& error) {
    warn("device %d could not be made current again: %s", callers, error.what());
  }
}

const KernelLimits& Device::limits_of(const void* kernel, std::string_view label) {
  {
    const std::shared_lock lock(kernels_mutex);
    if (const auto found = kernels.find(kernel); found != kernels.end()) return found->second;
  }
  const KernelLimits prepared = driver::prepare_kernel(kernel, limits, label);
  const std::lock_guard lock(kernels_mutex);
  return kernels.emplace(kernel, prepared).first->second;
}

Instance::Instance(Device& home, driver::Stream handle, bool owned)
    : device_state(home), stream(handle), owns_stream(owned) {
  device = home.id;
}

Instance::~Instance() {
  if (owns_stream) driver::destroy_stream(stream);
}

void start(int device) {
  if (device < 0) return;
  // It stays current, for the program's own CUDA calls.
  driver::set_device(device);
  static_cast<Instance*>(open(device).default_instance.get())->prepare();
}

void stop() {
  free_staging();
  const int count = open_devices.exchange(0);
  for (int i = 0; i < count; ++i) devices[i]->default_instance = {};
  if (count > 0) driver::close_devices();
}

Instance& instance_of(Dispatch dispatch) {
  require_initialized("running", dispatch.label);
  if (dispatch.executor.instance != nullptr) return *static_cast<Instance*>(dispatch.executor.instance);
  if (open_devices == 0)
    raise(
        "\"%s\" needs %s, but this machine has no GPU or no driver for it; use a host execution space and host memory, "
        "or a host build",
        std::string(dispatch.label).c_str(), name_of(Backend::gpu));
  return *static_cast<Instance*>(devices[0]->default_instance.get());
}

Reference make_instance(int device) {
  const OnDevice scope(device);
  return numbered(new Instance(open(device), driver::create_stream(), true));
}

Reference wrap_stream(driver::Stream stream, int device) { return numbered(new Instance(open(device), stream, false)); }

Executor executor_near(const void* data, std::string_view label) {
  const int default_device = instance_of({{Backend::gpu}, label}).device;
  const int device = open_devices > 1 ? driver::device_holding(data) : -1;
  return {Backend::gpu, device < 0 || device == default_device ? nullptr : open(device).default_instance.get()};
}

void fence(Executor executor, std::string_view label) {
  if (open_devices == 0) return;
  const Instance& instance = instance_of({executor, label});
  const OnDevice scope(instance.device);
  driver::wait_for_stream(instance.stream, label);
}

void fence_all(std::string_view label) {
  const std::uint64_t number = ++waits_begun;
  for (int i = 0; i < open_devices; ++i) {
    const OnDevice scope(devices[i]->id);
    driver::wait_for_device(label);
  }
  // A slower thread may put back a lower number, which costs no more than a needless wait.
  waits_ended = number;
}

std::uint64_t idle_clock() noexcept { return waits_begun; }

bool idle_since(std::uint64_t time) noexcept { return waits_ended > time; }

void describe(Executor executor, std::ostream& out, bool verbose) {
  out << name_of(Backend::gpu) << ": ";
  if (open_devices == 0) {
    out << "no GPU\n";
    return;
  }
  const Device& device = instance_of({executor, "print_configuration"}).device_state;
  const DeviceLimits& limits = device.limits;
  out << "device " << device.id << ", " << limits.name << ", " << limits.architecture << ", "
      << (limits.memory_bytes >> 20) << " MiB\n";
  if (verbose)
    out << "  " << limits.multiprocessors << " multiprocessors of " << limits.threads_per_multiprocessor
        << " threads and " << limits.shared_per_multiprocessor << " bytes of shared memory\n";
}

}  // namespace granum::detail::gpu

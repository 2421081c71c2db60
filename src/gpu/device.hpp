// The GPUs in use and their instances.
#pragma once

#include <functional>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include <granum/runtime/gpu.hpp>

#include "blocks.hpp"
#include "counted.hpp"
#include "gpu/driver.hpp"

namespace granum::detail::gpu {

inline constexpr int max_devices = 1 << device_id_bits;

struct Device {
  const KernelLimits& limits_of(const void* kernel, std::string_view label);

  int id;
  DeviceLimits limits;
  Reference default_instance;
  std::shared_mutex kernels_mutex;
  std::unordered_map<const void*, KernelLimits> kernels;
};

// A stream, and the memory that its kernels work in. The stream's order lets each launch reuse what the last one used.
struct Instance final : InstanceBase {
  Instance(Device& home, driver::Stream handle, bool owned);
  ~Instance() override;
  // Allocates what most reductions need, which would otherwise cost the first of them a millisecond.
  void prepare();

  Device& device_state;
  driver::StreamHandle* const stream;
  const bool owns_stream;

  // Guards what follows, from the planning of a launch until it is queued or its result is collected.
  std::mutex mutex;
  Buffer counters;  // zero between launches
  Buffer partials;
  Buffer slots;
  Buffer scratch;
  Buffer functor;
  Buffer status;  // holds no word with a stamp above `stamp`
  Buffer mailbox;
  std::uint32_t stamp = 0;
};

struct KernelLaunch {
  const void* kernel;
  unsigned blocks;
  unsigned lanes;
  unsigned rows;
  std::size_t shared_bytes;
  void** arguments;
};

// While one exists, this thread's kernels take their working memory from `instance`, and go to `take` unlaunched.
struct Recording {
  Recording(Instance& own, std::function<void(const KernelLaunch&)> taker);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  Instance& instance;
  std::function<void(const KernelLaunch&)> take;
};

// `device` is -1 on a machine with no GPU.
void start(int device);
void stop();

// Throws on a machine with no GPU.
Instance& instance_of(Dispatch dispatch);
Reference make_instance(int device);
Reference wrap_stream(driver::Stream stream, int device);
// The default instance of the device that holds `data`.
Executor executor_near(const void* data, std::string_view label);

void fence(Executor executor, std::string_view label);
void fence_all(std::string_view label);
void describe(Executor executor, std::ostream& out, bool verbose);

// A time for idle_since, which tells whether all GPU work queued before then is known to be done.
std::uint64_t idle_clock() noexcept;
bool idle_since(std::uint64_t time) noexcept;

}  // namespace granum::detail::gpu

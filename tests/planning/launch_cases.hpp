// Made-up devices, and seeded random kernels and values, for the tests of launch plans.
#pragma once

#include <random>
#include <vector>

#include "planning/launch.hpp"
#include "support/every_space.hpp"

namespace launch_test {

namespace gpu = granum::detail::gpu;

inline gpu::DeviceLimits made_up_device(int warp_width, int multiprocessors, std::size_t shared_kib) {
  gpu::DeviceLimits device = {};
  device.name = std::to_string(multiprocessors) + " multiprocessors, warps of " + std::to_string(warp_width);
  device.memory_bytes = std::size_t{1} << 34;
  device.warp_width = warp_width;
  device.usual_team_threads = 4 * warp_width;
  device.multiprocessors = multiprocessors;
  device.threads_per_multiprocessor = multiprocessors == 1 ? 1024 : 2048;
  device.blocks_per_multiprocessor = 32;
  device.registers_per_multiprocessor = 2048 * warp_width;
  device.shared_per_multiprocessor = device.shared_per_block = shared_kib << 10;
  return device;
}

// A device with one multiprocessor gives its threads several steps even in a box that is small enough to simulate.
inline std::vector<gpu::DeviceLimits> made_up_devices() {
  return {made_up_device(32, 1, 163), made_up_device(32, 40, 64), made_up_device(32, 132, 227),
          made_up_device(64, 1, 160), made_up_device(64, 304, 64)};
}

// One made-up device, a random kernel on it, and the random numbers for the rest of a case.
class Case {
 public:
  Case(const gpu::DeviceLimits& limits, std::mt19937_64& random) : device(limits), random_(random) {
    kernel = kernel_with(one_of({16, 32, 32, 40, 64, 100, 255}), one_of({0, 1024}));
    one_item_per_thread = one_in(8);
  }

  gpu::LaunchTarget target(int shape_number = 0) const {
    return {device, kernel, "case", one_item_per_thread, shape_number};
  }

  gpu::KernelLimits kernel_with(int registers, std::size_t static_shared) const {
    const int warps = device.registers_per_multiprocessor / granum::detail::round_up(registers, 8) / device.warp_width;
    return {std::min(warps * device.warp_width, 1024), registers, static_shared};
  }
  // As LaunchBounds does.
  void sometimes_bound_threads() {
    if (one_in(4)) kernel.max_threads = one_of({64, 100, 192, 256});
  }

  bool one_in(int n) { return random_() % n == 0; }
  int one_of(std::initializer_list<int> choices) { return choices.begin()[random_() % choices.size()]; }
  // A number from 1 to 2^bits. Every order of magnitude is as likely as any other.
  std::int64_t up_to_bits(int bits) { return 1 + random_() % (std::uint64_t{1} << random_() % (bits + 1)); }

  gpu::ValueSize value(int bits) {
    const std::size_t alignment = one_of({1, 4, 8, 16});
    const std::size_t bytes = granum::detail::round_up<std::size_t>(up_to_bits(bits), alignment);
    return {bytes, alignment, bytes <= 256 && !one_in(3), one_in(2)};
  }

  const gpu::DeviceLimits& device;
  gpu::KernelLimits kernel = {};
  bool one_item_per_thread = false;

 private:
  std::mt19937_64& random_;
};

// Runs `count` cases on each device, and stops at the first that fails.
inline void for_each_case(int count, void (*check)(Case&)) {
  std::mt19937_64 random(1);
  for (const gpu::DeviceLimits& device : made_up_devices())
    for (int number = 0; number < count; ++number) {
      Case each(device, random);
      check(each);
      ASSERT_FALSE(testing::Test::HasFailure()) << "case " << number << " on " << device.name;
    }
}

inline void expect_launchable(const Case& c, const gpu::LaunchShape& shape) {
  EXPECT_LE(shape.blocks, 0x7fffffffU);
  EXPECT_GE(shape.threads(), 1U);
  EXPECT_LE(shape.threads(), static_cast<unsigned>(c.kernel.max_threads));
  EXPECT_LE(shape.shared_bytes + c.kernel.static_shared, c.device.shared_per_block);
}

inline void expect_room_to_reduce(const gpu::LaunchShape& shape, const gpu::ReductionMemory& memory,
                                  const gpu::ValueSize& value) {
  EXPECT_GE(shape.blocks, 1U);
  EXPECT_EQ(memory.partials, shape.blocks > 1 ? shape.blocks * value.bytes : 0);
  if (value.in_registers) {
    EXPECT_EQ(memory.slot + memory.global_slots, 0U);
    return;
  }
  EXPECT_GE(memory.slot, value.bytes);
  EXPECT_EQ(memory.slot % value.alignment, 0U);
  const std::size_t block_bytes = memory.slot * shape.threads();
  if (memory.global_slots == 0) {
    EXPECT_EQ(shape.shared_bytes, block_bytes);
  } else {
    EXPECT_EQ(memory.global_slots, shape.blocks * block_bytes);
    EXPECT_LE(memory.global_slots, std::max(block_bytes, std::size_t{256} << 20));
  }
}

}  // namespace launch_test

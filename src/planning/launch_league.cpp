// Plans a loop or a reduction over a league: the size of a team, its scratch memory, and the number of blocks.
#include <algorithm>
#include <bit>

#include <granum/base/failure.hpp>

#include "planning/launch.hpp"
#include "planning/launch_reduction.hpp"

namespace granum::detail::gpu {
namespace {

using std::uint32_t;
using std::uint64_t;

// The static shared memory to allow for when the kernel is not known. The block-level collectives need at most this.
constexpr std::size_t collective_shared_bytes = 1024;
// The registers that another reducer may add to a kernel. More is safer, but makes team_size_max smaller.
constexpr int spare_registers = 16;
// The level-1 scratch of all blocks takes at most one part in this many of the device's memory. A larger share would
// let more blocks run at once, but leave less for the program.
constexpr std::size_t scratch_memory_parts = 16;
// Each block's level-1 scratch starts at a multiple of this, so that no two blocks share a cache line.
constexpr std::size_t global_scratch_alignment = 256;
// A reduction launches up to this many waves, to even out teams that take unequal times. It launches fewer if each
// thread of the last block would have more than `partials_per_thread` results of other blocks to join.
constexpr uint32_t max_reduction_waves = 4;
constexpr uint32_t partials_per_thread = 64;

// The vector length that the league gets: a power of two that is at most a warp's width.
int vector_lanes(const DeviceLimits& device, const League& league) {
  return static_cast<int>(std::bit_floor<unsigned>(std::clamp(league.vector_length, 1, device.warp_width)));
}

std::size_t team_shared_bytes(const League& league, int team_size) {
  return with_slack(league.scratch_bytes(0, team_size));
}

int largest_team(const DeviceLimits& device, const League& league, const KernelLimits& kernel) {
  const auto fits = [&](int size) {
    return team_shared_bytes(league, size) + kernel.static_shared <= device.shared_per_block &&
           league.scratch_bytes(1, size) <= max_scratch_bytes;
  };
  int size = kernel.max_threads / vector_lanes(device, league);
  while (size > 0 && !fits(size)) --size;
  return size;
}

// Tries some block sizes in order of preference, and takes the first that keeps the most threads resident.
int recommended_team(const DeviceLimits& device, const League& league, const KernelLimits& kernel, int largest) {
  const int lanes = vector_lanes(device, league);
  int best = 0;
  uint64_t most_resident = 0;
  for (const int threads : {device.usual_team_threads, 128, 256, 512, 1024, 2 * device.warp_width, device.warp_width}) {
    const int size = threads / lanes;
    if (size < 1 || size > largest || size == best) continue;
    const uint64_t resident =
        uint64_t{resident_blocks(device, kernel, threads, team_shared_bytes(league, size))} * threads;
    if (resident > most_resident) {
      most_resident = resident;
      best = size;
    }
  }
  return best != 0 ? best : largest;
}

// What can be assumed of any reduction's kernel that can launch `threads` threads.
KernelLimits any_kernel_within(int threads) { return {threads, 0, collective_shared_bytes}; }

// team_size_recommended is not told which kernel a reduction will run, so AUTO must not depend on the kernel either.
int recommended_for_reduction(const DeviceLimits& device, const League& league, int max_threads) {
  const KernelLimits kernel = any_kernel_within(std::min(max_threads, always_launchable_threads));
  return plan_team_sizes(device, league, kernel).recommended;
}

// Returns a launch with one block for each team. Throws if a team has too many threads or too much scratch.
LeagueLaunch one_block_per_team(const LaunchTarget& target, const League& league, int team_size) {
  const uint32_t lanes = vector_lanes(target.device, league);
  const uint32_t members = team_size;
  if (uint64_t{members} * lanes > static_cast<uint64_t>(target.kernel.max_threads))
    raise(
        "kernel \"%s\": a team of %u with vector length %u is more than the %d threads that this kernel can have; use "
        "AUTO or team_size_max",
        std::string(target.label).c_str(), members, lanes, target.kernel.max_threads);
  league.require_scratch_within(0, team_size, max_dynamic_shared(target.device, target.kernel) - scratch_slack,
                                target.label);
  league.require_scratch_within(1, team_size, max_scratch_bytes, target.label);

  const uint32_t shared_bytes = league.scratch_bytes(0, team_size);
  const LaunchShape shape = {static_cast<uint32_t>(league.size), lanes, members, with_slack(shared_bytes)};
  const TeamPlan plan = {league.size, shared_bytes, nullptr, league.scratch_bytes(1, team_size), 0};
  return {shape, plan, 0, {}, {}};
}

uint32_t resident_teams(const LaunchTarget& target, const LaunchShape& shape) {
  return resident_blocks(target.device, target.kernel, shape.threads(), shape.shared_bytes);
}

// A block reuses its level-1 scratch for all the teams that it runs, so fewer blocks need less memory.
void plan_global_scratch(const LaunchTarget& target, LeagueLaunch& launch) {
  if (launch.plan.global_bytes == 0 || launch.shape.blocks == 0) return;
  const std::size_t pitch = round_up(with_slack(launch.plan.global_bytes), global_scratch_alignment);
  const std::size_t affordable = std::max<std::size_t>(target.device.memory_bytes / scratch_memory_parts / pitch, 1);
  launch.shape.blocks = std::min<std::size_t>({launch.shape.blocks, resident_teams(target, launch.shape), affordable});
  launch.plan.global_pitch = pitch;
  launch.global_scratch_bytes = launch.shape.blocks * pitch;
}

// A league that leaves much of the device idle may double its teams, as long as they all still run at once.
int possible_doublings(const LaunchTarget& target, const League& league, const LeagueLaunch& launch) {
  const auto is_possible = [&](int team_size) {
    const int threads = team_size * static_cast<int>(launch.shape.threads_x);
    return threads <= target.kernel.max_threads &&
           launch.shape.blocks <= resident_blocks(target.device, target.kernel, threads, launch.shape.shared_bytes) &&
           league.scratch_bytes(0, team_size) == launch.plan.shared_bytes &&
           league.scratch_bytes(1, team_size) == launch.plan.global_bytes;
  };
  int doublings = 0;
  while (league.team_size == League::automatic && is_possible(launch.shape.threads_y << (doublings + 1))) ++doublings;
  return doublings;
}

}  // namespace

// Programs size their buffers by team_size_recommended, often for another league, and then launch with AUTO. So both
// come from here, and neither depends on the league's size.
TeamSizes plan_team_sizes(const DeviceLimits& device, const League& league, const KernelLimits& kernel) {
  const int largest = largest_team(device, league, kernel);
  return {largest, recommended_team(device, league, kernel, largest)};
}

TeamSizes plan_team_sizes_within(const DeviceLimits& device, const League& league, int threads) {
  return {largest_team(device, league, any_kernel_within(threads)), recommended_for_reduction(device, league, threads)};
}

TeamSizes plan_team_sizes_like(const DeviceLimits& device, const League& league, const KernelLimits& kernel) {
  const int room = std::bit_floor<uint32_t>(device.registers_per_multiprocessor / (kernel.registers + spare_registers));
  return plan_team_sizes_within(device, league,
                                std::max(std::min(room, kernel.max_threads), always_launchable_threads));
}

// Where no team fits, AUTO tries a team of one, so that the error says what is too large.
LeagueLaunch plan_league_for(const LaunchTarget& target, const League& league) {
  const int team_size = league.team_size == League::automatic
                            ? std::max(plan_team_sizes(target.device, league, target.kernel).recommended, 1)
                            : league.team_size;
  LeagueLaunch launch = one_block_per_team(target, league, team_size);
  const int doublings = target.shape_number ? possible_doublings(target, league, launch) : 0;
  launch.choice = {target.shape_number.value_or(0), 1 + doublings, true, launch.shape.blocks};
  launch.shape.threads_y <<= std::min(launch.choice.number, doublings);
  plan_global_scratch(target, launch);
  return launch;
}

// Even an empty league gets one block, which delivers the identity.
LeagueLaunch plan_league_reduce(const LaunchTarget& target, const League& league, const ValueSize& value) {
  const int team_size = league.team_size == League::automatic
                            ? std::max(recommended_for_reduction(target.device, league, target.kernel.max_threads), 1)
                            : league.team_size;
  LeagueLaunch launch = one_block_per_team(target, league, team_size);
  const uint32_t wave = resident_teams(target, launch.shape);
  const uint32_t waves = std::clamp(launch.shape.threads() * partials_per_thread / wave, 1U, max_reduction_waves);
  launch.shape.blocks = std::clamp(launch.shape.blocks, 1U, waves * wave);
  plan_global_scratch(target, launch);
  // Shared memory is left to the teams' scratch.
  const AccumulatorPlace place = value.in_registers ? AccumulatorPlace::registers : AccumulatorPlace::global_memory;
  launch.reduction = plan_reduction_memory(value, place, launch.shape);
  return launch;
}

}  // namespace granum::detail::gpu

// Launch shapes of leagues: the size of a team, and its scratch memory.
#include <algorithm>
#include <bit>
#include <climits>

#include <granum/base/failure.hpp>

#include "gpu/device.hpp"
#include "gpu/occupancy.hpp"

namespace granum::detail::gpu {
namespace {

using std::int64_t;
using std::uint32_t;
using std::uint64_t;

// The shared memory that the collectives may add to a kernel that is not known.
constexpr std::size_t collective_shared_bytes = 1024;

int lanes_of(const League& league, const DeviceLimits& device) {
  return static_cast<int>(std::bit_floor<unsigned>(std::clamp(league.vector_length, 1, device.warp_width)));
}

// A few teams are made larger, or most of the chip would idle. Programs ask about sizes with a league of one and then
// launch another, so that one counts as unknown.
int recommended_threads(const League& league, const DeviceLimits& device) {
  const int teams_per_multiprocessor = divide_up<int64_t>(league.size, device.multiprocessors);
  if (league.size <= 1 || teams_per_multiprocessor > 2) return device.usual_team_threads;
  return device.usual_team_threads * 4 / teams_per_multiprocessor;
}

// Very many teams are made smaller, so that more of them wait for memory at once. That is not recommended to programs,
// which divide their work by the size and would then be bound by the rate at which blocks start.
int automatic_threads(const League& league, const DeviceLimits& device) {
  const uint64_t most_resident = uint64_t{1} * device.multiprocessors * device.blocks_per_multiprocessor;
  // Vector lanes leave a team few members as it is.
  if (static_cast<uint64_t>(league.size) < many_waves * most_resident || league.vector_length > 1)
    return recommended_threads(league, device);
  return device.threads_per_multiprocessor / device.blocks_per_multiprocessor;
}

TeamSizes size_teams(const League& league, const DeviceLimits& device, const KernelLimits& kernel, int wanted) {
  const int lanes = lanes_of(league, device);
  const auto fits = [&](int size) {
    return league.scratch_bytes(0, size) + kernel.static_shared <= device.shared_per_block &&
           league.scratch_bytes(1, size) <= max_scratch_bytes;
  };
  int largest = kernel.max_threads / lanes;
  while (largest > 0 && !fits(largest)) --largest;

  // A few teams cannot fill the chip at any size, so they take the largest that was wanted and fits.
  for (; wanted > device.usual_team_threads; wanted /= 2)
    if (wanted / lanes <= largest) return {largest, wanted / lanes};

  // Whichever keeps the most threads resident, and of equals the first.
  int recommended = largest;
  uint64_t most = 0;
  for (const int threads : {wanted, 128, 256, 512, 1024, 64, 32}) {
    const int size = threads / lanes;
    if (size < 1 || size > largest) continue;
    const uint64_t resident =
        uint64_t{resident_blocks(device, kernel, threads, league.scratch_bytes(0, size))} * threads;
    if (resident > most) {
      most = resident;
      recommended = size;
    }
  }
  return {largest, recommended};
}

}  // namespace

TeamSizes team_sizes(Executor executor, const League& league, const void* kernel) {
  Device& device = instance_of({executor, "team_size_max"}).device_state;
  const OnDevice scope(device.id);
  return size_teams(league, device.limits, device.limits_of(kernel, "team_size_max"),
                    recommended_threads(league, device.limits));
}

TeamSizes team_sizes_within(Executor executor, const League& league, int threads) {
  const Device& device = instance_of({executor, "team_size_max"}).device_state;
  return size_teams(league, device.limits, {threads, 0, collective_shared_bytes},
                    recommended_threads(league, device.limits));
}

TeamSizes team_sizes_like(Executor executor, const League& league, const void* kernel) {
  constexpr int spare_registers = 16;
  Device& device = instance_of({executor, "team_size_max"}).device_state;
  const OnDevice scope(device.id);
  const KernelLimits& limits = device.limits_of(kernel, "team_size_max");
  const int room = static_cast<int>(
      std::bit_floor<uint32_t>(device.limits.registers_per_multiprocessor / (limits.registers + spare_registers)));
  return team_sizes_within(executor, league, std::max(std::min(room, limits.max_threads), always_launchable_threads));
}

void Launch::plan_teams(const League& league, int most_wanted) {
  const DeviceLimits& device = instance_.device_state.limits;
  lanes_ = lanes_of(league, device);
  rows_ = league.team_size;
  if (league.team_size == League::automatic) {
    const int wanted = std::min(automatic_threads(league, device), most_wanted);
    rows_ = std::max(size_teams(league, device, *limits_, wanted).recommended, 1);
  }
  if (uint64_t{rows_} * lanes_ > static_cast<uint64_t>(limits_->max_threads))
    raise(
        "kernel \"%s\": a team of %u with vector length %u is more than the %d threads that this kernel can have; use "
        "AUTO or team_size_max",
        std::string(label_).c_str(), rows_, lanes_, limits_->max_threads);
  const int size = static_cast<int>(rows_);
  league.require_scratch_within(0, size, device.shared_per_block - limits_->static_shared, label_);
  league.require_scratch_within(1, size, max_scratch_bytes, label_);
  shared_bytes_ = league.scratch_bytes(0, size);
  blocks_ = league.size;
}

TeamPlan Launch::reserve_scratch(const League& league) {
  const DeviceLimits& device = instance_.device_state.limits;
  TeamPlan plan = {league.size, static_cast<uint32_t>(shared_bytes_), nullptr, 0, 0};
  plan.global_bytes = league.scratch_bytes(1, static_cast<int>(rows_));
  if (plan.global_bytes == 0 || blocks_ == 0) return plan;
  // Each block keeps one piece for all the teams it runs. Together they leave most of the memory to the program.
  plan.global_pitch = round_up<std::size_t>(plan.global_bytes, 256);
  const std::size_t affordable = std::max<std::size_t>(device.memory_bytes / 16 / plan.global_pitch, 1);
  blocks_ =
      std::min<std::size_t>({blocks_, resident_blocks(device, *limits_, lanes_ * rows_, shared_bytes_), affordable});
  plan.global_scratch = reserve(Memory::scratch, blocks_ * plan.global_pitch);
  return plan;
}

TeamPlan Launch::plan_league(const League& league) {
  plan_teams(league, INT_MAX);
  return reserve_scratch(league);
}

TeamPlan Launch::plan_league(const League& league, const ValueSize& value, Combining& combining) {
  // A few teams grow only as far as team_size_recommended can promise without knowing the kernel.
  plan_teams(league, always_launchable_threads);
  // Enough blocks to even out uneven teams, and few enough for the last one to join them quickly.
  constexpr uint32_t waves = 4;
  constexpr uint32_t partials_per_thread = 64;
  const uint32_t threads = lanes_ * rows_;
  const uint32_t resident = resident_blocks(instance_.device_state.limits, *limits_, threads, shared_bytes_);
  blocks_ = std::clamp(blocks_, 1U, resident * std::clamp(threads * partials_per_thread / resident, 1U, waves));
  const TeamPlan plan = reserve_scratch(league);
  combining = reserve_combining(value, false);
  return plan;
}

}  // namespace granum::detail::gpu

// Answers team_size_max and team_size_recommended, by looking up the limits that src/planning needs.
#include "gpu/device.hpp"
#include "planning/launch.hpp"

namespace granum::detail::gpu {
namespace {

constexpr std::string_view team_size_label = "team_size_max";

}  // namespace

TeamSizes team_sizes(InstanceHandle handle, const League& league, const void* kernel) {
  Device& device = instance_of({handle, team_size_label}).device_state;
  const OnDevice scope(device.id);
  return plan_team_sizes(device.limits, league, device.load(kernel, team_size_label).limits);
}

TeamSizes team_sizes_within(InstanceHandle handle, const League& league, int threads) {
  return plan_team_sizes_within(instance_of({handle, team_size_label}).device_state.limits, league, threads);
}

TeamSizes team_sizes_like(InstanceHandle handle, const League& league, const void* kernel) {
  Device& device = instance_of({handle, team_size_label}).device_state;
  const OnDevice scope(device.id);
  return plan_team_sizes_like(device.limits, league, device.load(kernel, team_size_label).limits);
}

}  // namespace granum::detail::gpu

// The plans of leagues, and the team sizes that programs are told.
#include <bit>

#include "launch_cases.hpp"

namespace launch_test {
namespace {

using granum::detail::League;
using granum::detail::TeamSizes;
using granum::detail::with_slack;

// Its team size is AUTO, and a team of one fits on every made-up device.
League random_league(Case& c) {
  League league;
  league.size = c.up_to_bits(30) - 1;
  if (!c.one_in(3)) league.vector_length = c.up_to_bits(7);
  if (c.one_in(2)) league.team_scratch[0] = c.up_to_bits(15);
  if (c.one_in(2)) league.thread_scratch[0] = c.up_to_bits(13);
  if (c.one_in(3)) league.team_scratch[1] = c.up_to_bits(32);
  if (c.one_in(3)) league.thread_scratch[1] = c.up_to_bits(20);
  if (c.one_in(5)) league.functor_scratch = [](const void*, int size) -> std::size_t { return 24 * size; };
  return league;
}

League with_team_size(League league, int team_size) {
  league.team_size = team_size;
  return league;
}

void expect_room_for_teams(const Case& c, const League& league, const gpu::LeagueLaunch& launch) {
  const gpu::LaunchShape& shape = launch.shape;
  const gpu::TeamPlan& plan = launch.plan;
  expect_launchable(c, shape);
  // The lanes of a member must not straddle two warps.
  EXPECT_EQ(c.device.warp_width % shape.threads_x, 0U);
  EXPECT_EQ(shape.threads_x, std::bit_floor<unsigned>(std::clamp(league.vector_length, 1, c.device.warp_width)));
  EXPECT_EQ(plan.league_size, league.size);
  EXPECT_EQ(plan.shared_bytes, league.scratch_bytes(0, shape.threads_y));
  EXPECT_EQ(plan.global_bytes, league.scratch_bytes(1, shape.threads_y));
  EXPECT_GE(shape.shared_bytes, with_slack(plan.shared_bytes));
  if (league.size == 0) return;
  EXPECT_GE(shape.blocks, 1U);
  EXPECT_LE(shape.blocks, static_cast<unsigned>(league.size));
  EXPECT_GE(plan.global_pitch, with_slack(plan.global_bytes));
  EXPECT_GE(launch.global_scratch_bytes, shape.blocks * plan.global_pitch);
  EXPECT_LE(launch.global_scratch_bytes, std::max(plan.global_pitch, c.device.memory_bytes / 16));
}

TEST(LeaguePlan, ALoopTakesTheRecommendedSizeForAutoAndAnySizeUpToTheLargest) {
  for_each_case(200, [](Case& c) {
    c.sometimes_bound_threads();
    const League league = random_league(c);
    const TeamSizes sizes = gpu::plan_team_sizes(c.device, league, c.kernel);
    EXPECT_LE(sizes.recommended, sizes.largest);
    for (const int size : {League::automatic, 1, sizes.largest}) {
      const gpu::LeagueLaunch launch = gpu::plan_league_for(c.target(), with_team_size(league, size));
      expect_room_for_teams(c, league, launch);
      EXPECT_EQ(static_cast<int>(launch.shape.threads_y), size == League::automatic ? sizes.recommended : size);
      EXPECT_EQ(launch.shape.blocks == 0, league.size == 0);
    }
    EXPECT_THAT(test::thrown_by([&] { gpu::plan_league_for(c.target(), with_team_size(league, sizes.largest + 1)); }),
                test::mentions("\"case\"", "a team of " + std::to_string(sizes.largest + 1)));
  });
}

TEST(LeaguePlan, OnlyAutoTeamsThatLeaveTheDeviceIdleHaveOtherShapes) {
  for_each_case(200, [](Case& c) {
    const League league = random_league(c);
    const gpu::LeagueLaunch usual = gpu::plan_league_for(c.target(), league);
    for (int number = 1; number < usual.choice.shapes; ++number) {
      const gpu::LeagueLaunch launch = gpu::plan_league_for(c.target(number), league);
      expect_room_for_teams(c, league, launch);
      EXPECT_EQ(launch.shape.threads_y, usual.shape.threads_y << number);
      EXPECT_LE(std::int64_t{league.size} * launch.shape.threads(), c.device.resident_threads());
    }
    EXPECT_EQ(gpu::plan_league_for(c.target(1), with_team_size(league, 1)).shape.threads_y, 1U);
  });
}

// Smaller blocks would seem to fill the register file better, if that were not cut into four parts.
TEST(LeaguePlan, RegistersAloneNeverMakeTheRecommendedTeamSmaller) {
  for_each_case(50, [](Case& c) {
    const gpu::KernelLimits kernel = c.kernel_with(c.up_to_bits(8), 0);
    EXPECT_EQ(gpu::plan_team_sizes(c.device, League(), kernel).recommended, c.device.usual_team_threads);
  });
}

void expect_reduction_takes(Case& c, const League& league, const TeamSizes& sizes) {
  EXPECT_LE(sizes.recommended, sizes.largest);
  const gpu::ValueSize value = c.value(18);
  for (const int size : {League::automatic, sizes.largest}) {
    const gpu::LeagueLaunch launch = gpu::plan_league_reduce(c.target(), with_team_size(league, size), value);
    expect_room_for_teams(c, league, launch);
    expect_room_to_reduce(launch.shape, launch.reduction, value);
    EXPECT_EQ(static_cast<int>(launch.shape.threads_y), size == League::automatic ? sizes.recommended : size);
    EXPECT_EQ(launch.reduction.global_slots == 0, value.in_registers);
  }
}

TEST(LeaguePlan, AReductionTakesTheSizesGivenForItsLaunchBounds) {
  for_each_case(200, [](Case& c) {
    c.sometimes_bound_threads();
    const League league = random_league(c);
    expect_reduction_takes(c, league, gpu::plan_team_sizes_within(c.device, league, c.kernel.max_threads));
  });
}

TEST(LeaguePlan, AReductionTakesTheSizesGivenForAKernelWithFewerRegisters) {
  for_each_case(200, [](Case& c) {
    const League league = random_league(c);
    const gpu::KernelLimits asked_about = c.kernel_with(std::max(c.kernel.registers - 16, 8), 0);
    expect_reduction_takes(c, league, gpu::plan_team_sizes_like(c.device, league, asked_about));
  });
}

TEST(LeaguePlan, TheRecommendedTeamIsWholeWarpsIfOneWarpFits) {
  for_each_case(200, [](Case& c) {
    League league;
    league.thread_scratch[0] = c.up_to_bits(12);
    const TeamSizes sizes = gpu::plan_team_sizes(c.device, league, c.kernel);
    if (sizes.largest < c.device.warp_width) return;
    EXPECT_EQ(sizes.recommended % c.device.warp_width, 0);
  });
}

TEST(LeaguePlan, TeamSizesDoNotDependOnTheSizeOfTheLeague) {
  for_each_case(50, [](Case& c) {
    League league = random_league(c);
    const TeamSizes before = gpu::plan_team_sizes(c.device, league, c.kernel);
    league.size = c.up_to_bits(30);
    const TeamSizes after = gpu::plan_team_sizes(c.device, league, c.kernel);
    EXPECT_EQ(after.largest, before.largest);
    EXPECT_EQ(after.recommended, before.recommended);
  });
}

TEST(LeaguePlan, ScratchThatFitsNoTeamIsRefused) {
  for_each_case(2, [](Case& c) {
    League league;
    league.team_scratch[0] = c.device.shared_per_block;
    EXPECT_EQ(gpu::plan_team_sizes(c.device, league, c.kernel).largest, 0);
    EXPECT_THAT(test::thrown_by([&] { gpu::plan_league_for(c.target(), league); }),
                test::mentions("\"case\"", "a team of 1 ", "level-0 scratch"));
  });
}

}  // namespace
}  // namespace launch_test

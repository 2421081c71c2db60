// The choice among variants, on made-up times.
#include "cuda/specialize/race.hpp"

#include <gtest/gtest.h>

namespace {

using granum::detail::cuda::Race;

struct Result {
  int winner;
  int launches;
};

// The launches take `cycle` times as long as usual, in turn.
Result run_race(const std::vector<double>& times, double noise, const std::vector<double>& cycle, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution jitter(1 - noise, 1 + noise);
  Race race(static_cast<int>(times.size()));
  int launches = 0;
  for (; !race.is_over(); ++launches) {
    const int entrant = race.next();
    race.record(entrant, times[entrant] * jitter(random) * cycle[launches % cycle.size()]);
  }
  return {race.leader(), launches};
}

TEST(Race, AClearWinnerIsFoundInFewLaunches) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::vector<double> times = {1.1, 1.2, 1.5, 3};
    std::shuffle(times.begin(), times.end(), std::mt19937(seed));
    const Result result = run_race(times, 0.01, {1}, seed);
    EXPECT_EQ(times[result.winner], 1.1);
    EXPECT_LE(result.launches, 20);
  }
}

TEST(Race, ATieGoesToTheFirst) {
  for (unsigned seed = 0; seed < 100; ++seed) EXPECT_EQ(run_race({1, 0.997, 1}, 0.002, {1}, seed).winner, 0);
}

TEST(Race, ACycleInTheProgramDoesNotDecideIt) {
  for (unsigned seed = 0; seed < 100; ++seed) EXPECT_EQ(run_race({1.4, 1, 1.4}, 0.02, {1, 1.3, 1.15}, seed).winner, 1);
}

TEST(Race, EndsEvenIfNoTimeArrives) {
  Race race(3);
  for (int launch = 0; launch < 1000; ++launch) race.next();
  EXPECT_TRUE(race.is_over());
  EXPECT_EQ(race.leader(), 0);
}

}  // namespace

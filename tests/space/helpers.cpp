// The threads that help with a transfer.
#include "host/helpers.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <random>

namespace {

using granum::detail::host::Helpers;

TEST(Helpers, EachPieceIsDoneOnceBeforeTheCallReturns) {
  std::mt19937 random(1);
  for (const int count : {0, 1, 5}) {
    Helpers helpers(count);
    for (int job = 0; job < 2000; ++job) {
      std::vector<int> visits(random() % 40);
      helpers.share(visits.size(), [&](unsigned piece) { ++visits.at(piece); });
      ASSERT_EQ(visits, std::vector(visits.size(), 1));
    }
  }
}

TEST(Helpers, WakeUpForWork) {
  Helpers helpers(2);
  for (int job = 0; job < 3; ++job) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::atomic<int> arrived = 0;
    helpers.share(3, [&](unsigned) {
      for (++arrived; arrived < 3;) std::this_thread::yield();
    });
    EXPECT_EQ(arrived, 3);
  }
}

TEST(Helpers, RestAfterHoldingUpTheCaller) {
  Helpers helpers(1);
  EXPECT_FALSE(helpers.are_resting());
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> arrived = 0;
  helpers.share(2, [&](unsigned) {
    for (++arrived; arrived < 2;) std::this_thread::yield();
    if (std::this_thread::get_id() != caller) std::this_thread::sleep_for(std::chrono::milliseconds(300));
  });
  EXPECT_TRUE(helpers.are_resting());
}

}  // namespace

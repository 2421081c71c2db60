// Eight host threads, for a million operations.
#include "support/crowd.hpp"

namespace {

TEST_EVERY_SPACE(Huge, HostThreadsCrowd) { test::expect_a_crowd_to_work<Exec>(1'000'000); }

}  // namespace

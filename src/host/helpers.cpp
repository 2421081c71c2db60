// Threads that lend a hand to a program that has only one of its own.
#include "host/helpers.hpp"

#include <system_error>

#include "core/system.hpp"
#include "host/spin.hpp"

namespace granum::detail::host {
namespace {

// A job takes less than this, and the system gives a core to another process for longer.
constexpr std::chrono::milliseconds shortest_holdup(2);
// A rest is this many times as long as the holdup before it, so that holdups cost little of a program's time.
constexpr int rest_ratio = 200;

}  // namespace

Helpers::Helpers(int count) {
  const os::BlockedSignals blocked;
  threads_.reserve(count);
  try {
    while (std::ssize(threads_) < count)
      threads_.emplace_back([this] {
        while (take_pieces()) await(untaken_, [](unsigned untaken) { return untaken != 0; });
      });
  } catch (const std::system_error&) {
    // The caller does their share.
  }
}

Helpers::~Helpers() {
  untaken_ = dismissed;
  untaken_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Helpers::run(unsigned pieces) {
  const Clock::time_point start = Clock::now();
  unfinished_ = pieces;
  untaken_ = pieces;
  untaken_.notify_all();
  take_pieces();
  await(unfinished_, [](unsigned unfinished) { return unfinished == 0; });
  const Clock::time_point end = Clock::now();
  if (end - start >= shortest_holdup) rest_end_ = end + rest_ratio * (end - start);
}

// The task is read only after a piece of it is taken, and cannot change until that piece is finished.
bool Helpers::take_pieces() {
  unsigned untaken = untaken_;
  while (untaken != 0 && untaken != dismissed) {
    if (!untaken_.compare_exchange_weak(untaken, untaken - 1)) continue;
    call_(task_, untaken - 1);
    if (--unfinished_ == 0) unfinished_.notify_one();
    untaken = untaken_;
  }
  return untaken != dismissed;
}

}  // namespace granum::detail::host

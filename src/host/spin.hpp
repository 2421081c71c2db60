// Busy-waits for another thread that is expected to arrive soon.
#pragma once

#include <atomic>
#include <thread>

namespace granum::detail::host {

class Spinner {
 public:
  // Spins at first, and later yields in case the other thread needs this core.
  void pause() {
    if (++spins_ > spins_before_yield) return std::this_thread::yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
  }

  long spins() const { return spins_; }

 private:
  // This takes a few microseconds, which is longer than a balanced barrier takes and far shorter than a time slice.
  static constexpr long spins_before_yield = 256;

  long spins_ = 0;
};

// Waits until done(word). It falls asleep after a while, so whoever changes the word must notify it.
template <class Done>
void await(const std::atomic<unsigned>& word, const Done& done) {
  // This takes a few hundred microseconds, so consecutive jobs find the threads awake but an idle program uses no CPU.
  constexpr long spins_before_sleep = 1024;
  Spinner spinner;
  for (unsigned seen = 0; !done(seen = word.load(std::memory_order_acquire));) {
    if (spinner.spins() < spins_before_sleep)
      spinner.pause();
    else
      word.wait(seen);
  }
}

}  // namespace granum::detail::host

// Threads that lend a hand to a program that has only one of its own.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

namespace granum::detail::host {

// The cores may be busy with other processes, so unlike a ThreadPool it never waits for a thread to wake up. The caller
// does whichever pieces no helper has taken.
class Helpers {
 public:
  // Starts as many as the system allows, up to `count`.
  explicit Helpers(int count);
  ~Helpers();
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;

  // They rest after a job was held up, which shows that other processes want the cores.
  bool are_resting() const { return Clock::now() < rest_end_; }

  // Calls task(piece), which must not throw, once for each piece. Only one thread may do this at a time.
  template <class Task>
  void share(unsigned pieces, const Task& task) {
    call_ = [](const void* erased, unsigned piece) { (*static_cast<const Task*>(erased))(piece); };
    task_ = &task;
    run(pieces);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr unsigned dismissed = ~0U;

  void run(unsigned pieces);
  // Returns false once the helpers are dismissed.
  bool take_pieces();

  void (*call_)(const void* task, unsigned piece) = nullptr;
  const void* task_ = nullptr;
  std::atomic<unsigned> untaken_ = 0;
  std::atomic<unsigned> unfinished_ = 0;
  Clock::time_point rest_end_;
  std::vector<std::thread> threads_;
};

}  // namespace granum::detail::host

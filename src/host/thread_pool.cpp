// The Threads back end: persistent std::threads that run one job at a time.
#include "host/thread_pool.hpp"

#include <system_error>

#include <granum/base/failure.hpp>

#include "host/spin.hpp"

namespace granum::detail::host {

// This delegates, so that the destructor joins the threads already started if starting another fails.
ThreadPool::ThreadPool(int workers) : ThreadPool() {
  try {
    for (int rank = 1; rank < workers; ++rank) threads_.emplace_back(&ThreadPool::serve, this, rank);
  } catch (const std::system_error& error) {
    raise("the system gave %zu of %d threads (%s); ask for fewer", threads_.size() + 1, workers, error.what());
  }
}

ThreadPool::~ThreadPool() {
  job_ = nullptr;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::run(Job job, void* context) {
  job_ = job;
  context_ = context;
  busy_.store(threads_.size(), std::memory_order_relaxed);
  ++round_;
  round_.notify_all();
  job(context, 0);
  await(busy_, [](unsigned busy) { return busy == 0; });
}

void ThreadPool::serve(int rank) {
  for (unsigned served = 0;; ++served) {
    await(round_, [&](unsigned round) { return round != served; });
    if (job_ == nullptr) return;
    job_(context_, rank);
    if (--busy_ == 0) busy_.notify_one();
  }
}

}  // namespace granum::detail::host

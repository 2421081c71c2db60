// granum::Event: a point in one instance's work that another instance, or the host, can wait for.
#pragma once

#include <granum/space/spaces.hpp>

namespace granum {

// Marks a point in the work of an instance, for which another instance or the host can wait.
// An Event that was never recorded has happened. A copy stands for the point that was recorded when it was made.
class Event {
 public:
  Event() = default;
  template <Kokkos::ExecutionSpace Exec>
  explicit Event(const Exec& exec) {
    record(exec);
  }

  // Marks the end of the work that `exec` has been given so far.
  template <Kokkos::ExecutionSpace Exec>
  void record(const Exec& exec) {
    record_on(exec.impl_handle());
  }

  // Holds back the later work of `exec` until that point. For a GPU instance the host does not wait.
  template <Kokkos::ExecutionSpace Exec>
  void wait(const Exec& exec) const {
    wait_on(exec.impl_handle());
  }
  // Holds back the calling thread.
  void wait() const { wait_on({}); }

  // Whether that point has been reached. Never blocks.
  [[nodiscard]] bool query() const;

 private:
  void record_on(detail::InstanceHandle handle);
  void wait_on(detail::InstanceHandle handle) const;

  detail::Reference recorded_;
};

}  // namespace granum

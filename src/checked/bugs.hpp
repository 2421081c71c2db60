// The bugs that Checked can find, and how each is named.
#pragma once

#include <span>

namespace granum::detail::checked {

// bugs.cpp words these in the same order.
enum class Bug {
  host_touches_device,
  kernel_touches_host_view,
  kernel_touches_host_memory,
  result_in_host_memory,
  other_device,
  kernel_touches_static,
  missing_fence,
  unordered_instances,
  missing_dependency,
  mpi_before_fence,
  mpi_in_flight,
  race_of_iterations,
  race_of_teams,
  race_of_threads,
  race_of_lanes,
  partial_local,
  divergent_team,
  divergent_lanes,
  unwritten,
  stale_host_side,
  stale_device_side,
  lost_write,
  index_out_of_bounds,
  outside_allocation,
  freed,
  misaligned,
  unreturned_state,
  unreturned_token,
  unmarked_function,
  large_tile,
  large_thread_scratch,
  stack_overflow,
  wait_in_lock_step,
  // The program cannot go on after these.
  null_address,
  host_made_object,
  host_function_pointer,
  endless_wait,
  host_only,
  crash
};

constexpr bool is_fatal(Bug bug) { return bug >= Bug::null_address; }

struct Wording {
  const char* kind;  // its name in suppression files and in SARIF, which similar bugs share
  const char* title;
  const char* remedy;
};

std::span<const Wording> wordings();
inline const Wording& wording_of(Bug bug) { return wordings()[static_cast<int>(bug)]; }

}  // namespace granum::detail::checked

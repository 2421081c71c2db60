// Copies and fills by the host.
#pragma once

#include <granum/runtime/copy.hpp>

namespace granum::detail::host {

class Helpers;

// When the workers of an instance may help the calling thread with a large copy.
enum class UseWorkers { never, if_idle, always };

struct CopyOptions {
  InstanceHandle instance;
  UseWorkers use_workers;
  // Set this if the host will not read the result soon.
  bool bypasses_caches = false;
  // If there are any, they take the place of the workers in a contiguous copy.
  Helpers* helpers = nullptr;
};

// The plan is simplified. With no `action`, elements are copied as bytes.
void copy(CopyOptions options, const CopyPlan& plan, ElementAction::HostRow action);
// The same for a plan whose source is one value.
void fill(CopyOptions options, const CopyPlan& plan, ElementAction::HostRow action);

}  // namespace granum::detail::host

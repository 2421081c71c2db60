// Graphs that a GPU back end runs, and how their kernel nodes are recorded.
#pragma once

#include <granum/runtime/gpu.hpp>
#include <granum/runtime/graph.hpp>

#include "gpu/vendor.hpp"

namespace granum::detail::gpu {

std::shared_ptr<GraphState> make_graph(const Reference& instance);

// While one exists, the kernels of this thread are not launched but passed to `add_node`, and their working memory
// comes from `workspace`.
struct Recording {
  Recording(Workspace& memory, std::function<void(const KernelLaunch&)> add);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  Workspace& workspace;
  std::function<void(const KernelLaunch&)> add_node;
};

}  // namespace granum::detail::gpu

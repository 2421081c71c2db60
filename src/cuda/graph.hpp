// Graphs that CUDA runs.
#pragma once

#include <granum/runtime/graph.hpp>

namespace granum::detail::gpu {

std::shared_ptr<GraphState> make_graph(Executor executor);

}  // namespace granum::detail::gpu

// Graphs that a GPU back end runs.
#pragma once

#include <granum/runtime/graph.hpp>

namespace granum::detail::gpu {

std::shared_ptr<GraphState> make_graph(const Reference& instance);

}  // namespace granum::detail::gpu

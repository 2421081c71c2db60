// Graph: kernels and their dependencies, defined once and submitted many times.
#pragma once

#include <granum/graph/node.hpp>

namespace Kokkos::Experimental {

// Copies of a Graph refer to the same nodes.
template <class Exec = DefaultExecutionSpace>
class Graph {
 public:
  using execution_space = Exec;
  using graph = Graph;
  using root_t = GraphNodeRef<Exec>;

  Graph(const Exec& exec = Exec())
      : exec_(exec), state_(granum::detail::GraphState::make(exec.impl_handle().backend, exec.impl_instance())) {}
  Graph(const granum::detail::DeviceHandle<Exec>& device) : Graph(device.impl_exec) {}

  const Exec& get_execution_space() const { return exec_; }
  granum::detail::DeviceHandle<Exec> get_device_handle() const { return {exec_}; }
  root_t root_node() const { return {state_, 0, GraphNodeKind::Root, exec_}; }

  // Ends the definition of the graph. The first submit does this if the program has not.
  void instantiate() { state_->instantiate(); }
  // The whole graph is ordered with the instance's other work, as a single kernel would be.
  void submit(const Exec& exec) const { state_->submit(exec.impl_handle()); }
  void submit() const { submit(exec_); }

  // The vendor's own handles, for an execution space that has them.
  auto native_graph() const
    requires requires { typename Exec::impl_native_graph; }
  {
    return static_cast<typename Exec::impl_native_graph>(state_->native_graph());
  }
  auto native_graph_exec() const
    requires requires { typename Exec::impl_native_graph_exec; }
  {
    return static_cast<typename Exec::impl_native_graph_exec>(state_->native_executable());
  }
  auto cuda_graph() const { return native_graph(); }
  auto cuda_graph_exec() const { return native_graph_exec(); }
  auto hip_graph() const { return native_graph(); }
  auto hip_graph_exec() const { return native_graph_exec(); }

 private:
  Exec exec_;
  std::shared_ptr<granum::detail::GraphState> state_;
};

// Makes a Graph, and calls the closure with its root node so that it can add the others.
template <ExecutionSpace Exec, class Define>
Graph<Exec> create_graph(const Exec& exec, Define&& define) {
  const Graph<Exec> graph(exec);
  std::forward<Define>(define)(graph.root_node());
  return graph;
}
template <class Exec, class Define>
Graph<Exec> create_graph(const granum::detail::DeviceHandle<Exec>& device, Define&& define) {
  return Experimental::create_graph(device.impl_exec, std::forward<Define>(define));
}
template <class Exec = DefaultExecutionSpace, class Define>
Graph<Exec> create_graph(Define&& define) {
  return Experimental::create_graph(Exec(), std::forward<Define>(define));
}

}  // namespace Kokkos::Experimental

// Graphs on Checked. Nodes run in the order of their definition, but only their dependencies count as ordering them.
#include "gpu/graph.hpp"

#include <granum/runtime/startup.hpp>

#include "checked/streams.hpp"
#include "gpu/device.hpp"

namespace granum::detail::gpu {
namespace {

class CheckedGraph final : public GraphState {
 public:
  explicit CheckedGraph(const Reference& instance) : home_(instance) {}

  // Destroying a graph waits for its instance, as it does on a real GPU.
  ~CheckedGraph() override {
    if (Kokkos::is_initialized() && !is_capturing(handle_of(home_))) gpu::fence(handle_of(home_), "Kokkos::Graph");
  }

 private:
  struct Node {
    std::vector<int> predecessors;
    // To the race detector, each node is a stream.
    std::uint64_t stream = checked::LockedStreams().new_id();
    checked::VectorClock clock = {};  // what it and its predecessors cover in the current submission
  };

  static InstanceHandle handle_of(const Reference& instance) { return {Backend::gpu, instance.get()}; }

  void added(const std::vector<int>& predecessors, GraphWork& work) override {
    const std::size_t number = nodes_.size();
    nodes_.push_back({predecessors});
    if (work.kind != GraphWork::Kind::capture && (work.kind != GraphWork::Kind::kernel || work.backend != Backend::gpu))
      return;
    vendor::Stream stream = instance_of({handle_of(work.instance), "Graph"}).stream;
    if (work.kind == GraphWork::Kind::capture) {
      const auto recorded = std::make_shared<const checked::Capture>(checked::capture(stream, work.run));
      // Keeping the functor keeps alive the Views that it holds.
      work.run = [stream, recorded, functor = std::move(work.run)] { checked::replay(stream, recorded); };
      work.kind = GraphWork::Kind::kernel;
    }
    work.run = [this, number, stream, run = std::move(work.run)] {
      Node& node = nodes_[number];
      checked::run_as_branch(stream, {node.stream, clock_before(node)}, run);
      node.clock[node.stream] = stream->last_sequence;
    };
  }

  // Nodes that queue nothing pass their predecessors' clocks on.
  const checked::VectorClock& clock_before(Node& node) {
    if (node.clock.empty())
      for (const int predecessor : node.predecessors) checked::join(node.clock, clock_before(nodes_[predecessor]));
    return node.clock;
  }

  void launch(InstanceHandle handle) override {
    for (Node& node : nodes_) node.clock.clear();
    vendor::Stream stream = instance_of({handle, "Graph"}).stream;
    nodes_[0].clock = (checked::LockedStreams(), stream->clock());
    GraphState::launch(handle);
  }

  Reference home_;
  std::vector<Node> nodes_{1};  // the root comes first
};

}  // namespace

std::shared_ptr<GraphState> make_graph(const Reference& instance) { return std::make_shared<CheckedGraph>(instance); }

}  // namespace granum::detail::gpu

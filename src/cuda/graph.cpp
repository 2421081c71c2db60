// A GraphState that builds a CUDA graph node by node.
#include "cuda/graph.hpp"

#include <algorithm>

#include <granum/space/cuda_spaces.hpp>

#include "gpu/device.hpp"

namespace granum::detail::gpu {
namespace {

cudaStream_t stream_of(const Instance& instance) { return reinterpret_cast<cudaStream_t>(instance.stream); }

class CudaGraph final : public GraphState {
 public:
  explicit CudaGraph(Executor executor) : device_(instance_of({executor, "Kokkos::Graph"}).device) {
    const OnDevice scope(device_);
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphCreate(&graph_, 0));
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphAddEmptyNode(nodes_.data(), graph_, nullptr, 0));
  }

  // The memory of kernels may go while they run, like any other. Host functions and captured objects may not.
  ~CudaGraph() override {
    if (finished_ != nullptr) {
      cudaEventSynchronize(finished_);
      cudaEventDestroy(finished_);
    }
    if (executable_ != nullptr) cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  void* native_graph() override { return graph_; }
  void* native_executable() override { return executable_; }

 private:
  using Nodes = std::vector<cudaGraphNode_t>;

  void added(const std::vector<int>& predecessors, GraphWork& work) override {
    if (nodes_.size() == nodes_.capacity()) nodes_.reserve(2 * nodes_.size() + 1);
    // CUDA takes each dependency once.
    Nodes before;
    for (const int number : predecessors)
      if (std::ranges::find(before, nodes_[number]) == before.end()) before.push_back(nodes_[number]);

    cudaGraphNode_t node = nullptr;
    if (work.kind == GraphWork::Kind::kernel) node = add_kernel(before, work);
    if (work.kind == GraphWork::Kind::capture) node = add_capture(before, work);
    if (work.kind == GraphWork::Kind::host) {
      const cudaHostNodeParams call{[](void* own) { static_cast<GraphWork*>(own)->run(); }, &work};
      KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphAddHostNode(&node, graph_, before.data(), before.size(), &call));
    }
    if (node == nullptr) KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphAddEmptyNode(&node, graph_, before.data(), before.size()));
    outlives_work_ |= work.kind == GraphWork::Kind::host || work.kind == GraphWork::Kind::capture;
    nodes_.push_back(node);
  }

  // Null if the range is empty. Each kernel has working memory of its own, because branches run side by side.
  cudaGraphNode_t add_kernel(const Nodes& before, const GraphWork& work) {
    const Instance& asked = instance_of({{Backend::gpu, work.instance.get()}, "Kokkos::Graph"});
    memories_.push_back(make_instance(asked.device));
    auto& own = *static_cast<Instance*>(memories_.back().get());
    cudaGraphNode_t node = nullptr;
    const Recording recording(own, [&](const KernelLaunch& launch) {
      const cudaKernelNodeParams kernel{
          const_cast<void*>(launch.kernel),           launch.blocks,    {launch.lanes, launch.rows},
          static_cast<unsigned>(launch.shared_bytes), launch.arguments, nullptr};
      KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphAddKernelNode(&node, graph_, before.data(), before.size(), &kernel));
    });
    work.run();
    driver::wait_for_stream(own.stream, "Kokkos::Graph");
    return node;
  }

  cudaGraphNode_t add_capture(const Nodes& before, const GraphWork& work) {
    const Instance& instance = instance_of({{Backend::gpu, work.instance.get()}, "cuda_capture"});
    const OnDevice scope(instance.device);
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaStreamBeginCapture(stream_of(instance), cudaStreamCaptureModeRelaxed));
    cudaGraph_t captured = nullptr;
    try {
      work.run();
    } catch (...) {
      if (cudaStreamEndCapture(stream_of(instance), &captured) == cudaSuccess) cudaGraphDestroy(captured);
      cudaGetLastError();
      throw;
    }
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaStreamEndCapture(stream_of(instance), &captured));
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(captured, cudaGraphDestroy);
    cudaGraphNode_t node = nullptr;
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphAddChildGraphNode(&node, graph_, before.data(), before.size(), captured));
    return node;
  }

  void prepare() override {
    const OnDevice scope(device_);
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphInstantiate(&executable_, graph_, 0));
    if (outlives_work_) KOKKOS_IMPL_CUDA_SAFE_CALL(cudaEventCreateWithFlags(&finished_, cudaEventDisableTiming));
  }

  void launch(Executor executor) override {
    const Instance& instance = instance_of({executor, "Kokkos::Graph::submit"});
    const OnDevice scope(instance.device);
    KOKKOS_IMPL_CUDA_SAFE_CALL(cudaGraphLaunch(executable_, stream_of(instance)));
    if (finished_ != nullptr) KOKKOS_IMPL_CUDA_SAFE_CALL(cudaEventRecord(finished_, stream_of(instance)));
  }

  int device_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
  cudaEvent_t finished_ = nullptr;
  bool outlives_work_ = false;
  Nodes nodes_ = Nodes(1);
  std::vector<Reference> memories_;
};

}  // namespace

std::shared_ptr<GraphState> make_graph(Executor executor) { return std::make_shared<CudaGraph>(executor); }

}  // namespace granum::detail::gpu

// A GraphState that builds one of the runtime's graphs node by node.
#include "gpu/graph.hpp"

#include <algorithm>
#include <list>

#include <granum/runtime/startup.hpp>

#include "cuda_hip/errors.hpp"
#include "cuda_hip/handles.hpp"
#include "gpu/device.hpp"

namespace granum::detail::gpu {
namespace {

// A host node must not call the runtime. So it runs as a host kernel, in which freeing a View does not wait for the
// GPU.
void run_host_node(void* work) {
  const Worker before = std::exchange(this_worker, {.in_kernel = true, .in_serial_kernel = true});
  static_cast<GraphWork*>(work)->run();
  this_worker = before;
}

class NativeGraph final : public GraphState {
 public:
  explicit NativeGraph(const Reference& instance)
      : instance_(instance), device_(instance_of({{Backend::gpu, instance.get()}, "Kokkos::Graph"}).device) {
    const OnDevice scope(device_);
    GRANUM_CHECK_CALL(cudaGraphCreate(&graph_, 0));
    GRANUM_CHECK_CALL(cudaGraphAddEmptyNode(nodes_.data(), graph_, nullptr, 0));
  }

  // Kokkos waits for the graph's instance here. If the graph was submitted to another instance, its host functions and
  // captured objects must last until that has finished too. The kernels' working memory lasts that long anyway.
  ~NativeGraph() override {
    cuda_hip::clean_up(device_, "destroying a graph", [&] {
      if (Kokkos::is_initialized()) gpu::fence({Backend::gpu, instance_.get()}, "Kokkos::Graph");
      if (finished_ != nullptr) {
        cuda_hip::tolerate(cudaEventSynchronize(finished_), "waiting for a graph");
        cuda_hip::tolerate(cudaEventDestroy(finished_), "destroying an event");
      }
      if (executable_ != nullptr) cuda_hip::tolerate(cudaGraphExecDestroy(executable_), "destroying a graph");
      return cudaGraphDestroy(graph_);
    });
  }

  void* native_graph() override { return graph_; }
  void* native_executable() override { return executable_; }
  void* native_node(int number) override { return nodes_[number]; }

 private:
  using Nodes = std::vector<cudaGraphNode_t>;

  void added(const std::vector<int>& predecessors, GraphWork& work) override {
    const OnDevice scope(device_);
    if (nodes_.size() == nodes_.capacity()) nodes_.reserve(2 * nodes_.size() + 1);
    // The runtime refuses a dependency that is listed twice.
    Nodes before;
    for (const int number : predecessors)
      if (std::ranges::find(before, nodes_[number]) == before.end()) before.push_back(nodes_[number]);

    cudaGraphNode_t node = nullptr;
    if (work.kind == GraphWork::Kind::kernel) node = add_kernel(before, work);
    if (work.kind == GraphWork::Kind::capture) node = add_capture(before, work);
    if (work.kind == GraphWork::Kind::host) {
      const cudaHostNodeParams call{run_host_node, &work};
      GRANUM_CHECK_CALL(cudaGraphAddHostNode(&node, graph_, before.data(), before.size(), &call));
    }
    if (node == nullptr) GRANUM_CHECK_CALL(cudaGraphAddEmptyNode(&node, graph_, before.data(), before.size()));
    must_outlive_submits_ |= work.kind == GraphWork::Kind::host || work.kind == GraphWork::Kind::capture;
    nodes_.push_back(node);
  }

  // Returns null if the range is empty. Each kernel has working memory of its own, because branches run side by side.
  cudaGraphNode_t add_kernel(const Nodes& before, const GraphWork& work) {
    const Instance& instance = instance_of({{Backend::gpu, work.instance.get()}, "Kokkos::Graph"});
    const OnDevice scope(instance.device);
    // The working memory is cleared and filled now, on a stream of its own.
    const auto destroy = [&](vendor::Stream stream) { vendor::destroy_stream(instance.device, stream); };
    const std::unique_ptr<vendor::StreamHandle, decltype(destroy)> setup(vendor::create_stream(), destroy);
    Workspace& workspace = workspaces_.emplace_back(instance.device, setup.get(), false);
    cudaGraphNode_t node = nullptr;
    const Recording recording(workspace, [&](const KernelLaunch& launch) {
      const LaunchShape& shape = launch.shape;
      // The two runtimes order these fields differently.
      cudaKernelNodeParams kernel{};
      kernel.func = const_cast<void*>(launch.kernel);
      kernel.gridDim = dim3(shape.blocks);
      kernel.blockDim = dim3(shape.threads_x, shape.threads_y);
      kernel.sharedMemBytes = static_cast<unsigned>(shape.shared_bytes);
      kernel.kernelParams = launch.arguments;
      GRANUM_CHECK_CALL(cudaGraphAddKernelNode(&node, graph_, before.data(), before.size(), &kernel));
    });
    work.run();
    vendor::wait_for_stream(setup.get(), "Kokkos::Graph");
    return node;
  }

  cudaGraphNode_t add_capture(const Nodes& before, const GraphWork& work) {
    const Instance& instance = instance_of({{Backend::gpu, work.instance.get()}, "Kokkos::Graph"});
    const OnDevice scope(instance.device);
    // In this mode, freeing a View that the capture may point to is an error.
    GRANUM_CHECK_CALL(cudaStreamBeginCapture(cuda_hip::native(instance.stream), cudaStreamCaptureModeThreadLocal));
    cudaGraph_t captured = nullptr;
    try {
      work.run();
    } catch (...) {
      if (cudaStreamEndCapture(cuda_hip::native(instance.stream), &captured) == cudaSuccess) cudaGraphDestroy(captured);
      cudaGetLastError();
      throw;
    }
    GRANUM_CHECK_CALL(cudaStreamEndCapture(cuda_hip::native(instance.stream), &captured));
    const std::unique_ptr<std::remove_pointer_t<cudaGraph_t>, decltype(&cudaGraphDestroy)> owner(captured,
                                                                                                 cudaGraphDestroy);
    cudaGraphNode_t node = nullptr;
    GRANUM_CHECK_CALL(cudaGraphAddChildGraphNode(&node, graph_, before.data(), before.size(), captured));
    return node;
  }

  void prepare() override {
    const OnDevice scope(device_);
    GRANUM_CHECK_CALL(cudaGraphInstantiateWithFlags(&executable_, graph_, 0));
    if (must_outlive_submits_) GRANUM_CHECK_CALL(cudaEventCreateWithFlags(&finished_, cudaEventDisableTiming));
  }

  void launch(InstanceHandle handle) override {
    const Instance& instance = instance_of({handle, "Kokkos::Graph::submit"});
    const OnDevice scope(instance.device);
    GRANUM_CHECK_CALL(cudaGraphLaunch(executable_, cuda_hip::native(instance.stream)));
    if (finished_ != nullptr) GRANUM_CHECK_CALL(cudaEventRecord(finished_, cuda_hip::native(instance.stream)));
  }

  Reference instance_;
  int device_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
  cudaEvent_t finished_ = nullptr;  // follows the last submit, if the graph must outlive it
  bool must_outlive_submits_ = false;
  Nodes nodes_ = Nodes(1);
  std::list<Workspace> workspaces_;
};

}  // namespace

std::shared_ptr<GraphState> make_graph(const Reference& instance) { return std::make_shared<NativeGraph>(instance); }

}  // namespace granum::detail::gpu

// GraphNodeRef: adds kernels, host calls and captured work to a graph, each after its predecessors.
#pragma once

#include <string>

#include <granum/graph/properties.hpp>
#include <granum/parallel/for.hpp>
#include <granum/parallel/reduce.hpp>
#include <granum/runtime/graph.hpp>

namespace granum::detail {

// A graph's reduction runs later, so its result must be a View, or a reducer on one, that the kernel can write.
template <class Exec, class Result>
constexpr bool is_graph_result() {
  if constexpr (Kokkos::Reducer<Result>)
    return reaches<Exec, typename Result::result_view_type::memory_space>;
  else if constexpr (Kokkos::is_view_v<Result>)
    return reaches<Exec, typename Result::memory_space>;
  else
    return false;
}

// Adapts a functor that takes no index into a kernel of one iteration.
template <class Tag, bool OnGpu, class Functor>
struct CallOnce {
  KOKKOS_FUNCTION void operator()(int) const { Caller<Tag, false>::call(functor); }
  Functor functor;
};
template <class Tag, class Functor>
struct CallOnce<Tag, true, Functor> {
  GRANUM_DEVICE void operator()(int) const { Caller<Tag, true>::call(functor); }
  Functor functor;
};

}  // namespace granum::detail

namespace Kokkos::Experimental {

struct TypeErasedTag {};

// A node made by when_all is an Aggregate.
enum class GraphNodeKind : std::uint8_t { TypeErased, Root, Aggregate, Kernel, Host, Capture };

template <class Tag = void>
struct ThenPolicy {
  using work_tag = Tag;
};

// A node of a graph, after which further nodes can be added. The last two template parameters are unused, and exist for
// programs that write them out.
template <class Exec, class Kernel = TypeErasedTag, class Predecessor = TypeErasedTag>
class GraphNodeRef {
  using Work = granum::detail::GraphWork;
  template <class Device>
  using Properties = granum::detail::NodeProperties<Device>;

 public:
  using execution_space = Exec;
  using graph_kernel = Kernel;
  using graph_predecessor = Predecessor;
  // All nodes have one type, so only get_node_kind() tells them apart.
  static constexpr GraphNodeKind node_kind = GraphNodeKind::TypeErased;

  GraphNodeRef() = default;
  GraphNodeRef(std::weak_ptr<granum::detail::GraphState> graph, int number, GraphNodeKind kind, const Exec& exec)
      : graph_(std::move(graph)), number_(number), kind_(kind), exec_(exec) {}

  GraphNodeKind get_node_kind() const { return kind_; }
  // The vendor's own handle, for an execution space that has one.
  auto cuda_node() const
    requires requires { typename Exec::impl_native_graph_node; }
  {
    return static_cast<typename Exec::impl_native_graph_node>(lock()->native_node(number_));
  }
  auto hip_node() const { return cuda_node(); }

  template <granum::detail::PolicyArgument Given, class Functor>
  GraphNodeRef then_parallel_for(std::string_view label, Given given, Functor&& functor) const {
    const auto policy = policy_for(given);
    return append(Work::Kind::kernel, policy.space(),
                  [name = std::string(label), policy, body = std::forward<Functor>(functor)] {
                    Kokkos::parallel_for(name, policy, body);
                  });
  }
  template <granum::detail::PolicyArgument Given, class Functor>
  GraphNodeRef then_parallel_for(Given given, Functor&& functor) const {
    return then_parallel_for("", given, std::forward<Functor>(functor));
  }
  template <class Device, granum::detail::PolicyArgument Given, class Functor>
  GraphNodeRef then_parallel_for(const Properties<Device>& properties, Given given, Functor&& functor) const {
    return then_parallel_for(properties.impl_label, policy_on(instance_for(properties), given),
                             std::forward<Functor>(functor));
  }

  template <granum::detail::PolicyArgument Given, class Functor, class... Results>
  GraphNodeRef then_parallel_reduce(std::string_view label, Given given, Functor&& functor,
                                    const Results&... results) const {
    static_assert((granum::detail::is_graph_result<Exec, Results>() && ...),
                  "then_parallel_reduce: give a View, or a reducer on one, in memory that the kernel can write");
    const auto policy = policy_for(given);
    return append(Work::Kind::kernel, policy.space(),
                  [name = std::string(label), policy, body = std::forward<Functor>(functor), results...] {
                    Kokkos::parallel_reduce(name, policy, body, results...);
                  });
  }
  template <granum::detail::PolicyArgument Given, class Functor, class... Results>
  GraphNodeRef then_parallel_reduce(Given given, Functor&& functor, const Results&... results) const {
    return then_parallel_reduce("", given, std::forward<Functor>(functor), results...);
  }
  template <class Device, granum::detail::PolicyArgument Given, class Functor, class... Results>
  GraphNodeRef then_parallel_reduce(const Properties<Device>& properties, Given given, Functor&& functor,
                                    const Results&... results) const {
    return then_parallel_reduce(properties.impl_label, policy_on(instance_for(properties), given),
                                std::forward<Functor>(functor), results...);
  }

  // Adds a kernel that calls a functor once. The functor is the last argument. Before it you can pass a label, an
  // instance and a ThenPolicy, in that order. Node properties can stand for the first two.
  template <class... Args>
  GraphNodeRef then(Args&&... args) const {
    return then_with("", exec_, ThenPolicy<>(), std::forward<Args>(args)...);
  }

  // Adds a call of a functor on the host. In a GPU's graph, the functor must not call the GPU's runtime.
  template <class Functor>
  GraphNodeRef then_host(Functor&& functor) const {
    return append(Work::Kind::host, exec_, std::forward<Functor>(functor));
  }
  template <class Functor>
  GraphNodeRef then_host(std::string_view /*label*/, Functor&& functor) const {
    return then_host(std::forward<Functor>(functor));
  }
  template <class Device, class Functor>
  GraphNodeRef then_host(const Properties<Device>&, Functor&& functor) const {
    return then_host(std::forward<Functor>(functor));
  }

  // Adds a node that holds the work which functor(exec) queues on the instance's stream.
  template <class Functor>
    requires(Exec::impl_on_gpu)
  GraphNodeRef cuda_capture(const Exec& exec, Functor&& functor) const {
    return append(Work::Kind::capture, exec, [exec, body = std::forward<Functor>(functor)] { body(exec); });
  }
  template <class Functor>
  GraphNodeRef hip_capture(const Exec& exec, Functor&& functor) const {
    return cuda_capture(exec, std::forward<Functor>(functor));
  }

  template <class... Others>
  GraphNodeRef impl_join(const Others&... others) const {
    const auto graph = lock();
    if (((others.lock() != graph) || ...)) granum::detail::raise("when_all: the nodes belong to different graphs");
    return {graph, graph->add({number_, others.number_...}, {}), GraphNodeKind::Aggregate, exec_};
  }

 private:
  std::shared_ptr<granum::detail::GraphState> lock() const {
    auto graph = graph_.lock();
    if (graph == nullptr) granum::detail::raise("Graph: this node belongs to no graph; keep the Graph alive");
    return graph;
  }

  // Adds a node after this one. The callable is held by a shared_ptr, because a std::function must be copyable and a
  // functor need not be.
  template <class Callable>
  GraphNodeRef append(Work::Kind kind, const Exec& exec, Callable&& callable) const {
    const auto held = std::make_shared<std::decay_t<Callable>>(std::forward<Callable>(callable));
    Work work{kind, exec.impl_handle().backend, exec.impl_instance(), [held] { (*held)(); }};
    const auto shown = kind == Work::Kind::kernel ? GraphNodeKind::Kernel
                       : kind == Work::Kind::host ? GraphNodeKind::Host
                                                  : GraphNodeKind::Capture;
    return {graph_, lock()->add({number_}, std::move(work)), shown, exec_};
  }

  const Exec& instance_for(const Properties<void>&) const { return exec_; }
  template <class Device>
  const Exec& instance_for(const Properties<Device>& properties) const {
    static_assert(std::is_same_v<Device, Exec>,
                  "Graph: a node's device handle must come from the graph's execution space");
    return properties.impl_exec;
  }

  template <class Given>
  auto policy_for(const Given& given) const {
    if constexpr (is_execution_policy_v<Given>) {
      static_assert(std::is_same_v<typename Given::execution_space, Exec>,
                    "Graph: a node's policy must name the graph's execution space");
      return given;
    } else {
      return RangePolicy<Exec>(exec_, 0, given);
    }
  }

  // Node properties choose the device, whichever instance the policy names. A policy has no setter for its instance,
  // but this copy is not const.
  template <class Given>
  auto policy_on(const Exec& exec, const Given& given) const {
    auto policy = policy_for(given);
    const_cast<Exec&>(policy.space()) = exec;
    return policy;
  }

  // Takes the optional arguments of `then` off the front, one at a time, until only the functor is left.
  template <class Policy, class First, class... Rest>
  GraphNodeRef then_with(std::string_view label, const Exec& exec, Policy policy, First&& first, Rest&&... rest) const {
    using Given = std::decay_t<First>;
    if constexpr (sizeof...(Rest) == 0)
      return then_parallel_for(
          label, RangePolicy<Exec>(exec, 0, 1),
          granum::detail::CallOnce<typename Policy::work_tag, Exec::impl_on_gpu, Given>{std::forward<First>(first)});
    else if constexpr (std::is_convertible_v<Given, std::string_view>)
      return then_with(first, exec, policy, std::forward<Rest>(rest)...);
    else if constexpr (std::is_same_v<Given, Exec>)
      return then_with(label, first, policy, std::forward<Rest>(rest)...);
    else if constexpr (requires { first.impl_label; })
      return then_with(first.impl_label, instance_for(first), policy, std::forward<Rest>(rest)...);
    else
      return then_with(label, exec, first, std::forward<Rest>(rest)...);
  }

  std::weak_ptr<granum::detail::GraphState> graph_;
  int number_ = 0;
  GraphNodeKind kind_ = GraphNodeKind::TypeErased;
  Exec exec_;
};

// Returns a node that is done when all the given nodes are done.
template <class First, class... Rest>
auto when_all(const First& first, const Rest&... rest) {
  return first.impl_join(rest...);
}

}  // namespace Kokkos::Experimental

// Graphs: order, repeated submission, and the kinds of node.
#include <Kokkos_Graph.hpp>

#include "support/team_shapes.hpp"
#include "support/vendor.hpp"

namespace {

namespace KE = Kokkos::Experimental;

TEST_EVERY_SPACE(Graph, ADiamondRunsInOrderAtEachSubmit) {
  constexpr int n = 3000;
  const Kokkos::View<long*, Exec> x("x", n), left("left", n), right("right", n);
  const Kokkos::View<long, Exec> total("total"), largest("largest"), submits("submits");
  const KE::Graph<Exec> graph;
  const auto top = graph.root_node().then_parallel_for(
      "top", n, KOKKOS_LAMBDA(int i) { x(i) += i; });
  const auto by_box = top.then_parallel_for(
      Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {n / 10, 10}),
      KOKKOS_LAMBDA(int i, int j) { left(10 * i + j) = 2 * x(10 * i + j); });
  const auto by_team = top.then_parallel_for(
      Kokkos::TeamPolicy<Exec>(n / 100, Kokkos::AUTO).set_scratch_size(1, Kokkos::PerTeam(100 * sizeof(long))),
      KOKKOS_LAMBDA(const test::Member<Exec>& team) {
        auto* const staged = static_cast<long*>(team.team_scratch(1).get_shmem(100 * sizeof(long)));
        const int first = 100 * team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 100), [&](int k) { staged[k] = x(first + k); });
        team.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 100), [&](int k) { right(first + k) = staged[99 - k]; });
      });
  const auto both = KE::when_all(by_box, by_team);
  both.then_parallel_reduce(
          n, KOKKOS_LAMBDA(int i, long& sum) { sum += left(i) + right(i); }, total)
      .then(KOKKOS_LAMBDA() { ++submits(); });
  both.then_parallel_reduce(
      n, KOKKOS_LAMBDA(int i, long& most) { most = Kokkos::max(most, right(i)); }, Kokkos::Max<long, Exec>(largest));
  EXPECT_EQ(test::value_of(submits), 0);

  const auto parts = KE::partition_space(Exec(), 1, 1);
  for (long round = 1; round <= 3; ++round) {
    round == 2 ? graph.submit(parts[1]) : graph.submit();
    EXPECT_EQ(test::value_of(total), 3 * round * n * (n - 1) / 2);
    EXPECT_EQ(test::value_of(largest), round * (n - 1));
    EXPECT_EQ(test::value_of(submits), round);
  }
}

TEST_EVERY_SPACE(Graph, HostNodesTakeTheirTurnAndViewsStayAlive) {
  const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> value("value");
  const KE::Graph<Exec> graph;
  {
    const Kokkos::View<int, Exec> held("held");
    graph.root_node()
        .then(KOKKOS_LAMBDA() { value() = ++held(); })
        .then_host("scale", [=] { value() *= 10; })
        .then_parallel_for(
            0, KOKKOS_LAMBDA(int) { value() = -1; })
        .then(
            "add", KOKKOS_LAMBDA() { value() += held(); });
  }
  graph.submit();
  graph.submit();
  Kokkos::fence();
  EXPECT_EQ(value(), 22);
}

TEST_EVERY_SPACE(Graph, MisuseThrows) {
  auto graph = KE::create_graph(Exec(), [](const auto&) {});
  const KE::Graph<Exec> other;
  EXPECT_THAT(test::thrown_by([&] { KE::when_all(graph.root_node(), other.root_node()); }),
              test::mentions("different graphs"));
  const auto orphan = KE::Graph<Exec>().root_node();
  EXPECT_THAT(test::thrown_by([&] { orphan.then_host([] {}); }), test::mentions("keep the Graph alive"));
  graph.submit();
  EXPECT_THAT(test::thrown_by([&] { graph.root_node().then_host([] {}); }), test::mentions("instantiate"));
}

TEST_EVERY_SPACE(Graph, NodesTakePropertiesAndTellTheirKind) {
  const Kokkos::View<int*, Exec> x("x", 9);
  const Kokkos::View<int, Exec> total("total");
  const auto device = KE::get_device_handle(KE::partition_space(Exec(), 1, 1)[1]);
  const auto graph = KE::create_graph(KE::get_device_handle(Exec()), [](const auto&) {});
  EXPECT_TRUE(graph.get_device_handle() == device);
  const auto root = graph.root_node();
  const auto filled = root.then_parallel_for(
      KE::node_props("fill", device), Kokkos::RangePolicy<Exec>(0, 9), KOKKOS_LAMBDA(int i) { x(i) = i; });
  const auto summed = filled.then_parallel_reduce(
      KE::node_props("sum"), 9, KOKKOS_LAMBDA(int i, int& sum) { sum += x(i); }, total);
  const auto doubled = summed.then(
      KE::node_props(device), KOKKOS_LAMBDA() { total() *= 2; });
  const auto called = doubled.then_host(KE::node_props(), [] {});
  EXPECT_EQ(root.get_node_kind(), KE::GraphNodeKind::Root);
  EXPECT_EQ(doubled.get_node_kind(), KE::GraphNodeKind::Kernel);
  EXPECT_EQ(called.get_node_kind(), KE::GraphNodeKind::Host);
  EXPECT_EQ(KE::when_all(root, called).get_node_kind(), KE::GraphNodeKind::Aggregate);
#ifdef TEST_VENDOR
  EXPECT_NE(filled.cuda_node(), summed.cuda_node());
  EXPECT_NE(graph.cuda_graph(), nullptr);
  EXPECT_EQ(graph.cuda_graph_exec(), nullptr);
  EXPECT_TRUE(filled.hip_node() == filled.cuda_node() && graph.hip_graph() == graph.native_graph());
#endif
  graph.submit(Exec());
  EXPECT_EQ(test::value_of(total), 72);
}

}  // namespace

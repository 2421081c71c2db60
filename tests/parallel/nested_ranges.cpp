// The arguments and members of nested ranges, and RangePolicy on a team.

#include "support/team_shapes.hpp"

namespace {

using Kokkos::RangePolicy;

template <class Team>
using RangeOnTeam = decltype(RangePolicy(std::declval<const Team&>(), 0, 1));
using AnyTeam = test::Member<Kokkos::DefaultExecutionSpace>;

static_assert(std::is_same_v<RangeOnTeam<AnyTeam>, RangePolicy<AnyTeam>>);
static_assert(std::is_same_v<RangePolicy<AnyTeam>::execution_type, AnyTeam>);
static_assert(std::is_same_v<RangePolicy<>::execution_type, Kokkos::DefaultExecutionSpace>);
static_assert(std::is_same_v<RangePolicy<Kokkos::IndexType<short>, AnyTeam>::index_type, short>);
static_assert(std::is_same_v<decltype(Kokkos::TeamThreadRange<long>(std::declval<AnyTeam>(), 1).end), long>);
static_assert(std::is_same_v<decltype(Kokkos::ThreadVectorRange<int, long>(std::declval<AnyTeam>(), 0, 1).end), long>);
#ifdef KOKKOS_ENABLE_CUDA
static_assert(std::is_same_v<Kokkos::Impl::CudaTeamMember, AnyTeam>);
#elif defined(KOKKOS_ENABLE_HIP)
static_assert(std::is_same_v<Kokkos::Impl::HIPTeamMember, AnyTeam>);
#endif

// Device code cannot refer to these, so nvcc refuses every call that takes one by reference.
template <class Exec>
struct ConstantArguments {
  static constexpr int zero = 0, one = 1, width = 6;

  KOKKOS_FUNCTION bool operator()(const test::Member<Exec>& team) const {
    const auto count = [](const auto& range) {
      int total = 0;
      Kokkos::parallel_reduce(
          range, [](int, int& sum) { ++sum; }, total);
      return total;
    };
    int cells = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorMDRange(team, width, width), [](int, int, int& sum) { ++sum; }, cells);
    int own = team.team_rank();
    team.team_broadcast(own, zero);
    (void)team.team_scratch(zero);
    (void)team.thread_scratch(one);
    Kokkos::atomic_add(counter.data(), width);
    Kokkos::atomic_compare_exchange(counter.data(), zero, one);
    Kokkos::atomic_fetch_lshift(counter.data(), zero);
    Kokkos::atomic_exchange(counter.data(), zero);
    return count(Kokkos::TeamThreadRange(team, width)) + count(Kokkos::TeamThreadRange(team, one, width)) +
                   count(Kokkos::ThreadVectorRange(team, width)) + count(Kokkos::ThreadVectorRange(team, one, width)) +
                   count(Kokkos::TeamVectorRange(team, width)) + count(Kokkos::TeamVectorRange(team, one, width)) +
                   count(RangePolicy(team, one, width, Kokkos::ChunkSize(one))) ==
               38 &&
           cells == 36 && own == 0;
  }

  Kokkos::View<int, Exec> counter;
};

TEST_EVERY_SPACE(NestedRange, TakesConstantsByValue) {
  test::expect_in_every_team<Exec>(ConstantArguments<Exec>{Kokkos::View<int, Exec>("counter")});
}

template <template <class, class> class Range, class Index, class Team>
KOKKOS_FUNCTION Index sum_by_walking(const Range<Index, Team>& range) {
  Index sum = 0;
  for (Index i = range.start; i < range.end; i += range.increment) sum += i;
  return sum;
}

TEST_EVERY_SPACE(NestedRange, CanBeWalkedByAProgram) {
  test::expect_in_every_team<Exec>(KOKKOS_LAMBDA(const test::Member<Exec>& team) {
    int sum = sum_by_walking(Kokkos::TeamThreadRange(team, 2, 11));
    // On the host each member walks only its share.
    KOKKOS_IF_ON_HOST((team.team_reduce(Kokkos::Sum<int>(sum));))
    return sum == 54 && sum_by_walking(Kokkos::ThreadVectorRange(team, 5)) == 10;
  });
}

#ifdef GRANUM_HAS_GPU
TEST_EVERY_SPACE(NestedRange, VectorReduceJoinsAMembersLanes) {
  test::expect_in_every_team<Exec>(KOKKOS_LAMBDA(const test::Member<Exec>& team) {
    int sum = 0;
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, 11), [&](int i) { sum += i; });
    test::Member<Exec>::vector_reduce(Kokkos::Sum<int>(sum));
    return sum == 55;
  });
}
#endif

TEST_EVERY_SPACE(NestedRange, RangePolicyRunsOnATeam) {
  constexpr int n = 50;
  const Kokkos::View<int**, Exec> data("data", 5, n);
  test::expect_in_every_team<Exec>(KOKKOS_LAMBDA(const test::Member<Exec>& team) {
    const auto at = [&](int i) -> int& { return data(team.league_rank(), i + 1); };
    const RangePolicy range(team, -1, n - 1);
    Kokkos::parallel_for(range, [&](int i) { at(i) = 2; });
    team.team_barrier();
    int total = 0;
    Kokkos::parallel_scan(
        range,
        [&](int i, int& sum, bool final) {
          sum += at(i);
          if (final) at(i) = sum;
        },
        total);
    int wrong = 0;
    Kokkos::parallel_reduce(
        range, [&](int i, int& count) { count += at(i) == 2 * (i + 2) ? 0 : 1; }, wrong);
    return total == 2 * n && wrong == 0 && range.chunk_size() == 1 && range.begin() <= range.end();
  });
}

TEST_EVERY_SPACE(NestedRange, ContiguousCopiesFollowMemory) {
  const Kokkos::View<int***, Kokkos::LayoutRight, Exec> data("data", 5, 2, 12);
  test::expect_in_every_team<Exec>(KOKKOS_LAMBDA(const test::Member<Exec>& team) {
    const auto from = Kokkos::subview(data, team.league_rank(), 0, Kokkos::ALL);
    const Kokkos::View<int**, Exec> to(&data(team.league_rank(), 1, 0), 3, 4);
    Kokkos::Experimental::local_deep_copy_contiguous(team, from, team.team_size());
    team.team_barrier();
    Kokkos::Experimental::local_deep_copy_contiguous(team, to, from);
    team.team_barrier();
    return to(0, 0) == team.team_size() && to(2, 3) == team.team_size();
  });
}

}  // namespace

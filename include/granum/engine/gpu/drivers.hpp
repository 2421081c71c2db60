// The GPU engine. A driver is the body of a kernel: it takes the functor and runs its share of the work.
#pragma once

#include <granum/engine/gpu/kernel.hpp>
#include <granum/engine/gpu/scan.hpp>
#include <granum/engine/gpu/tiles.hpp>

namespace granum::detail::gpu {

template <class Traits>
struct BoxForDriver {
  template <class Functor>
  GRANUM_DEVICE void operator()(const Functor& functor) const {
    ThreadCells<Traits> cells = tiles.cells_in(Gpu::block_index());
    const auto distance = static_cast<int>(cells.distance);
    int remaining = cells.remaining;
    // Loads cannot move above the previous item's stores, so unrolling would only cost registers.
    GRANUM_NO_UNROLL
    for (std::uint32_t step = 0; remaining > 0; ++step, remaining -= distance) {
      Traits::call(functor, tiles.begin(cells, step));
      // A variant that is specialized for one cell a thread then has no loop, which saves registers.
      if (tiles.counts.surplus == 0) break;
    }
  }

  Tiles<Traits> tiles;
};

template <class Traits, class Reduction>
struct BoxReduceDriver {
  template <class Functor>
  GRANUM_DEVICE void operator()(const Functor& functor) const {
    Accumulator<Reduction, Functor> accumulator(reduction, functor, workspace);
    GRANUM_NO_UNROLL
    for (std::uint32_t tile = Gpu::block_index(); tile < tiles.counts.tiles; tile += Gpu::block_count()) {
      ThreadCells<Traits> cells = tiles.cells_in(tile);
      const std::uint32_t count = tiles.count(cells);
      std::uint32_t step = 0;
      if constexpr (BatchedAccumulator<typename Reduction::value_type>) {
        constexpr int batch = 4;
        for (; step + batch <= count; step += batch)
          accumulator.get()->template impl_add_batch<batch>(batch, [&](int n) {
            reduction.template accumulate<Traits>(functor, tiles.begin(cells, step + n), accumulator.get());
          });
      }
      for (; step < count; ++step)
        reduction.template accumulate<Traits>(functor, tiles.begin(cells, step), accumulator.get());
    }
    accumulator.finish(1);
  }

  Tiles<Traits> tiles;
  ReductionWorkspace workspace;
  Reduction reduction;
};

// Moves the block to its next team, if it has one. The barrier keeps that team off scratch that this one still reads.
GRANUM_DEVICE inline bool next_team(const TeamPlan& plan, unsigned& league_rank) {
  Gpu::end_team();
  league_rank += Gpu::block_count();
  if (league_rank >= static_cast<unsigned>(plan.league_size)) return false;
  if (plan.shared_bytes != 0 || plan.global_bytes != 0) Gpu::sync_block();
  return true;
}

template <class Traits>
struct LeagueForDriver {
  template <class Functor>
  GRANUM_DEVICE void operator()(const Functor& functor) const {
    unsigned rank = Gpu::block_index();
    do {
      Gpu::begin_team(plan, rank);
      typename Traits::Member member(plan, static_cast<int>(rank));
      Traits::call(functor, member);
      // Only level-1 scratch makes a block run several teams. Saying so lets a specialized variant drop the loop.
    } while (next_team(plan, rank) && plan.global_bytes != 0);
  }

  TeamPlan plan;
};

template <class Traits, class Reduction>
struct LeagueReduceDriver {
  template <class Functor>
  GRANUM_DEVICE void operator()(const Functor& functor) const {
    Accumulator<Reduction, Functor> accumulator(reduction, functor, workspace);
    unsigned rank = Gpu::block_index();
    for (bool more = plan.league_size > 0; more; more = next_team(plan, rank)) {
      Gpu::begin_team(plan, rank);
      typename Traits::Member member(plan, static_cast<int>(rank));
      reduction.template accumulate<Traits>(functor, member, accumulator.get());
    }
    // A member's value is that of its first lane.
    accumulator.finish(Gpu::threads_x());
  }

  TeamPlan plan;
  ReductionWorkspace workspace;
  Reduction reduction;
};

template <class Reduction>
void deliver_to_host(Launch& launch, const Reduction& reduction) {
  if (reduction.host_waits())
    reduction.template store<false>(static_cast<const typename Reduction::value_type*>(launch.collect()));
  else if (Reduction::is_combined)  // Kokkos waits for these even where they are all Views
    launch.wait_unless_recorded();
}

struct Engine {
  static constexpr int max_vector_length = warp_width;

  template <LeagueTraits Traits, class Functor, bool IsFor, class Reduction>
  static TeamSizes team_sizes(InstanceHandle handle, const League& league) {
    constexpr int bound = Traits::LaunchBounds::maxTperB;
    // A reduction's kernel depends on its results. They are not known here, and `Reduction` is at best a guess.
    if constexpr (IsFor)
      return gpu::team_sizes(handle, league, BoundedKernel<Traits, LeagueForDriver<Traits>, Functor>::entry());
    else if constexpr (bound > 0 || std::is_void_v<Reduction>)
      return team_sizes_within(handle, league, bound > 0 ? bound : always_launchable_threads);
    else
      return gpu::team_sizes_like(handle, league,
                                  BoundedKernel<Traits, LeagueReduceDriver<Traits, Reduction>, Functor>::entry());
  }

  template <BoxTraits Traits, class Functor>
  static void run_for(const Dispatch& dispatch, const Box& box, const Functor& functor) {
    using K = BoundedKernel<Traits, BoxForDriver<Traits>, Functor>;
    Launch launch(dispatch, K::entry());
    BoxForDriver<Traits> driver;
    driver.tiles.counts = launch.plan_box(box, driver.tiles.axes);
    K::run(launch, driver, functor);
  }

  template <LeagueTraits Traits, class Functor>
  static void run_for(const Dispatch& dispatch, const League& league, const Functor& functor) {
    using K = BoundedKernel<Traits, LeagueForDriver<Traits>, Functor>;
    Launch launch(dispatch, K::entry());
    K::run(launch, {launch.plan_league(league)}, functor);
  }

  template <BoxTraits Traits, class Functor, ReductionLike<Traits, Functor> Reduction>
  static void run_reduce(const Dispatch& dispatch, const Box& box, const Functor& functor, const Reduction& reduction) {
    using K = BoundedKernel<Traits, BoxReduceDriver<Traits, Reduction>, Functor>;
    BoxReduceDriver<Traits, Reduction> driver{{}, {}, reduction};
    Launch launch(dispatch, K::entry());
    driver.tiles.counts = launch.plan_box(box, driver.tiles.axes, gpu::value_size(reduction), driver.workspace);
    K::run(launch, driver, functor);
    gpu::deliver_to_host(launch, reduction);
  }

  template <LeagueTraits Traits, class Functor, ReductionLike<Traits, Functor> Reduction>
  static void run_reduce(const Dispatch& dispatch, const League& league, const Functor& functor,
                         const Reduction& reduction) {
    using K = BoundedKernel<Traits, LeagueReduceDriver<Traits, Reduction>, Functor>;
    LeagueReduceDriver<Traits, Reduction> driver{{}, {}, reduction};
    Launch launch(dispatch, K::entry());
    driver.plan = launch.plan_league(league, gpu::value_size(reduction), driver.workspace);
    K::run(launch, driver, functor);
    gpu::deliver_to_host(launch, reduction);
  }

  template <BoxTraits Traits, class Functor, ReductionLike<Traits, Functor> Reduction>
  static void run_scan(const Dispatch& dispatch, const Box& box, const Functor& functor, const Reduction& reduction) {
    // The scan needs whole warps, so it sets its own block size and ignores launch bounds.
    using K = Kernel<ScanDriver<Traits, Reduction>, Functor>;
    ScanDriver<Traits, Reduction> driver{{}, reduction};
    Launch launch(dispatch, K::entry());
    driver.plan = launch.plan_scan(box, gpu::value_size(reduction));
    K::run(launch, driver, functor);
    gpu::deliver_to_host(launch, reduction);
  }
};

}  // namespace granum::detail::gpu

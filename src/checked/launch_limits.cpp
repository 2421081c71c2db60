// Finds launches that are too large for a GPU's blocks.
#include <algorithm>
#include <cmath>

#include "checked/checked.hpp"
#include "checked/grid.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {

void check_launch(const Box& box, std::string_view label) {
  double cells = 1;
  for (int axis = 0; axis < box.rank; ++axis) cells *= std::max<double>(box.tile[axis], 1);
  if (cells <= max_block_threads) return;
  const Quiet quiet;
  report({.bug = Bug::large_tile,
          .action = "asks for a tile of " + std::to_string(std::llround(cells)) + " cells",
          .culprit = launch_from_here(Launch::Kind::kernel, label)});
}

void check_launch(const League& league, const gpu::LaunchTarget& target, int vector_length) {
  if (league.team_size != League::automatic || league.size == 0) return;
  const std::size_t bytes = league.scratch_bytes(0, target.device.warp_width / vector_length);
  if (bytes <= target.device.shared_per_block) return;
  const Quiet quiet;
  report({.bug = Bug::large_thread_scratch,
          .action = "needs " + std::to_string(bytes) + " bytes for one warp, where a block can have " +
                    std::to_string(target.device.shared_per_block) + ",",
          .culprit = launch_from_here(Launch::Kind::kernel, target.label)});
}

}  // namespace granum::detail::checked

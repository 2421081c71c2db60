// The two shapes that every policy becomes: a box of indices and a league of teams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <granum/runtime/instance.hpp>

namespace granum::detail {

// Where a kernel runs and what messages call it.
struct Dispatch {
  InstanceHandle handle;
  std::string_view label;
};

// How work is distributed among host workers.
struct Schedule {
  bool dynamic = false;
  std::int64_t chunk = 0;  // with 0, the library chooses
};

// A rectangular set of indices, each of which is a cell. Axis 0 varies fastest. Bounds beyond the range of int64_t
// wrap around, but their difference is still the extent.
struct Box {
  static constexpr int max_rank = 6;

  int rank = 1;
  std::int64_t begin[max_rank] = {};
  std::int64_t end[max_rank] = {};
  std::int64_t tile[max_rank] = {};  // if all are 0, the library chooses
  bool tiles_reversed = false;       // from tile to tile, the last axis varies fastest
  Schedule schedule;

  std::uint64_t extent(int axis) const {
    return static_cast<std::uint64_t>(end[axis]) - static_cast<std::uint64_t>(begin[axis]);
  }
};

// The number of cells. Throws if it is past 2^63.
std::uint64_t count_cells(const Box& box, std::string_view label);
// Throws unless an int can hold every bound.
void require_int_bounds(const Box& box, std::string_view label);

inline constexpr int scratch_levels = 2;
// What scratch_size_max(1) reports, and the most level-0 scratch on the host.
inline constexpr std::size_t reported_scratch_limit = std::size_t{80} << 20;
// Level-1 scratch is limited only by the memory, but more than this is a mistake.
inline constexpr std::size_t max_scratch_bytes = std::size_t{1} << 40;

// Programs compute their scratch sizes with sizeof, which leaves no room to align one View after another. So a team
// that asks for any scratch gets this many extra bytes.
inline constexpr unsigned scratch_slack = 128;
KOKKOS_FUNCTION constexpr std::size_t with_slack(std::size_t bytes) { return bytes != 0 ? bytes + scratch_slack : 0; }

struct TeamSizes {
  int largest;
  int recommended;
};

struct League {
  static constexpr int automatic = -1;

  int size = 0;
  int team_size = automatic;
  int vector_length = automatic;
  std::size_t team_scratch[scratch_levels] = {};
  std::size_t thread_scratch[scratch_levels] = {};
  Schedule schedule;

  // Level-0 bytes that the functor itself asks for, which may depend on the team size.
  std::size_t (*functor_scratch)(const void* functor, int team_size) = nullptr;
  const void* functor = nullptr;

  std::size_t scratch_bytes(int level, int threads) const;
  // Throws if a team of `threads` needs more than `limit` bytes at `level`.
  void require_scratch_within(int level, int threads, std::size_t limit, std::string_view label) const;
  // For a team size of 0. Makes it 1 if there are no teams, and otherwise throws.
  void allow_empty_teams(std::string_view label);
};

}  // namespace granum::detail

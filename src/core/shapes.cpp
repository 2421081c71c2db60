// Checks on boxes and leagues that hold for every back end.
#include <granum/runtime/shapes.hpp>

#include <algorithm>
#include <climits>
#include <string>

#include <granum/base/failure.hpp>

namespace granum::detail {

std::uint64_t count_cells(const Box& box, std::string_view label) {
  for (int axis = 0; axis < box.rank; ++axis)
    if (box.extent(axis) == 0) return 0;
  std::int64_t cells = 1;
  for (int axis = 0; axis < box.rank; ++axis)
    if (__builtin_mul_overflow(cells, box.extent(axis), &cells))
      raise("kernel \"%s\": its range has more than 2^63 iterations; check the bounds", std::string(label).c_str());
  return cells;
}

void require_int_bounds(const Box& box, std::string_view label) {
  for (int axis = 0; axis < box.rank; ++axis)
    if (box.extent(axis) != 0 &&
        (box.begin[axis] < INT_MIN || box.end[axis] > INT_MAX || box.end[axis] < box.begin[axis]))
      raise("kernel \"%s\": the range [%ld, %ld) does not fit the functor's int index; have it take an int64_t",
            std::string(label).c_str(), static_cast<long>(box.begin[axis]), static_cast<long>(box.end[axis]));
}

std::size_t League::scratch_bytes(int level, int threads) const {
  // Each term is capped far above every limit, but low enough that a negative request cannot make the sum wrap.
  static constexpr std::size_t cap = std::size_t{1} << 48;
  const std::size_t from_functor = level == 0 && functor_scratch != nullptr ? functor_scratch(functor, threads) : 0;
  return std::min(from_functor, cap) + std::min(team_scratch[level], cap) +
         threads * std::min(thread_scratch[level], cap);
}

void League::allow_empty_teams(std::string_view label) {
  if (size > 0)
    raise("kernel \"%s\": %d teams of size 0 cannot run; give a size of 1 or more, or AUTO", std::string(label).c_str(),
          size);
  team_size = 1;
}

void League::require_scratch_within(int level, int threads, std::size_t limit, std::string_view label) const {
  if (const std::size_t bytes = scratch_bytes(level, threads); bytes > limit)
    raise("kernel \"%s\": a team of %d asks for %zu bytes of level-%d scratch but can have %zu; %s",
          std::string(label).c_str(), threads, bytes, level, limit,
          level == 0 ? "ask for less, or use level 1" : "ask for less, or use a View");
}

}  // namespace granum::detail

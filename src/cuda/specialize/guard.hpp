// Learns which of a kernel's integers stay the same from launch to launch, and checks a launch against them.
#pragma once

#include <algorithm>

#include "cuda/specialize/fold.hpp"
#include "gpu/vendor.hpp"

namespace granum::detail::cuda {

struct Guard {
  // Starts from all the integers of one launch. A 64-bit value that does not fit in 32 is taken for a pointer.
  Guard(const std::vector<Field>& its_fields, const gpu::KernelLaunch& launch)
      : fields(its_fields), shape(launch.shape) {
    for (const Field& field : fields) {
      const std::uint64_t value = field.read(launch.arguments);
      values.push_back(value >> 32 == 0 || ~value >> 32 == 0 ? std::optional(value) : std::nullopt);
    }
  }

  // Gives up, for good, the values in which this launch differs. Keeps the block shape of the largest launch.
  void widen(const gpu::KernelLaunch& launch) {
    for (std::size_t i = 0; i < fields.size(); ++i)
      if (values[i] && *values[i] != fields[i].read(launch.arguments)) values[i].reset();
    if (size_of(launch.shape) > size_of(shape)) shape = launch.shape;
  }

  bool admits(const gpu::KernelLaunch& launch) const {
    for (std::size_t i = 0; i < fields.size(); ++i)
      if (values[i] && *values[i] != fields[i].read(launch.arguments)) return false;
    return launch.shape.threads_x == shape.threads_x && launch.shape.threads_y == shape.threads_y;
  }

  std::size_t folded() const { return values.size() - std::count(values.begin(), values.end(), std::nullopt); }
  static std::uint64_t size_of(const gpu::LaunchShape& shape) { return std::uint64_t{shape.blocks} * shape.threads(); }

  std::vector<Field> fields;
  FieldValues values;
  gpu::LaunchShape shape;
};

}  // namespace granum::detail::cuda

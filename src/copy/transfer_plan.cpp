// Chooses whether a transfer between the host and a GPU goes through stages, and their size.
#include "copy/transfer_plan.hpp"

#include <algorithm>
#include <bit>

namespace granum::detail {
namespace {

// Below this size, more threads do not make a transfer faster.
constexpr std::size_t smallest_staged_memcpy = std::size_t{1} << 20;
// Helpers must first wake up, so they gain only from this size on.
constexpr std::size_t smallest_helped_memcpy = std::size_t{4} << 20;
// Larger stages have less overhead, but the GPU waits longer for the first and the host waits longer for the last.
constexpr std::size_t smallest_stage_bytes = smallest_staged_memcpy / 2;
constexpr std::size_t usual_stage_bytes = std::size_t{2} << 20;
constexpr std::size_t largest_stage_bytes = std::size_t{8} << 20;
// Stages stay pinned afterwards, so they outgrow the usual size only for a transfer that is this many times larger.
constexpr std::size_t large_stage_ratio = 32;

}  // namespace

Staging choose_staging(const CopyPlan& plan, bool converts, int host_threads) {
  if (converts || !is_contiguous(plan)) return Staging::required;
  const std::size_t bytes = destination_bytes(plan);
  if (host_threads > 1) return bytes >= smallest_staged_memcpy ? Staging::if_pageable : Staging::none;
  return bytes >= smallest_helped_memcpy ? Staging::if_helped : Staging::none;
}

std::size_t elements_per_stage(const CopyPlan& plan) {
  const std::size_t total = destination_bytes(plan);
  const std::size_t most =
      std::clamp(std::bit_floor(total / large_stage_ratio), usual_stage_bytes, largest_stage_bytes);
  // Even a short transfer is spread over the stages, so that the host and the GPU work at the same time.
  const std::size_t bytes = std::clamp(total / transfer_stage_count, smallest_stage_bytes, most);
  return std::max<std::size_t>(bytes / plan.to.element_bytes, 1);
}

}  // namespace granum::detail

// Chooses whether a transfer between the host and a GPU goes through stages, which are pinned buffers, and their size.
#pragma once

#include "copy/plan.hpp"

namespace granum::detail {

// Stages are used in turn, so that the host can fill or drain one while the GPU moves the others.
inline constexpr std::size_t transfer_stage_count = 4;

enum class Staging {
  none,         // The vendor's memcpy is at least as fast.
  if_pageable,  // Several host threads copy pageable memory to and from the stages faster than the vendor's one.
  if_helped,    // The same, for a program with one thread, if there are cores for helpers.
  required,     // The host has to pack, unpack or convert the elements.
};

// The plan is simplified.
Staging choose_staging(const CopyPlan& plan, bool converts, int host_threads);

// Returns the most elements that one stage takes. The `to` side of the plan is the GPU's, whichever way the bytes go.
std::size_t elements_per_stage(const CopyPlan& plan);

}  // namespace granum::detail

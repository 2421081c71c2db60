// Checks the two sides of a copy, and copies the flags that say which bytes were written.
#include "checked/copies.hpp"

#include "checked/access.hpp"
#include "checked/checked.hpp"
#include "checked/mirrors.hpp"
#include "checked/quiet.hpp"
#include "checked/streams.hpp"

namespace granum::detail::checked {
namespace {

// This finds the library's internal buffers too, because copies are staged in them.
Allocation* live_allocation(const char* address, std::size_t bytes) {
  Allocation* const allocation = arena.find(address);
  const bool is_live = allocation != nullptr && allocation->role != Role::freed;
  return is_live && allocation->holds(address, bytes) ? allocation : nullptr;
}

// Copied bytes take the flags of their sources. A converted element is unwritten only if all of its source is.
void copy_flags(char* to, std::size_t to_bytes, const char* from, std::size_t from_bytes, bool converts) {
  Allocation* const target = live_allocation(to, to_bytes);
  if (target == nullptr) return;
  const Allocation* const source = live_allocation(from, from_bytes);
  if (source == nullptr || !source->has_flags || std::memchr(arena.flags(from), 0, from_bytes) == nullptr ||
      (converts && !is_unwritten(*source, from, from_bytes)))
    return mark_written(*target, to, to_bytes);
  if (converts) return mark_unwritten(*target, to, to_bytes);
  enable_flags(*target);
  std::memmove(arena.flags(to), arena.flags(from), to_bytes);
  if (source->original != nullptr) clear_stale(to, to_bytes);
}

// Returns the source's allocation, if it is watched and the read was no finding.
const Allocation* check_source(const Access& from, bool by_copy_engine) {
  const Allocation* const allocation = check_bounds_and_races(AccessType::read, from, by_copy_engine);
  if (allocation == nullptr || allocation->original == nullptr) return allocation;
  const bool may_be_load = context.thread != nullptr && !by_copy_engine;
  const bool is_fresh = may_be_load ? check_load_is_fresh(*allocation, from) : check_copy_is_fresh(*allocation, from);
  return is_fresh ? allocation : nullptr;
}

void check_copy(const CopyPlan& plan) {
  for_each_span(plan, false, [&](const char* to, const char* from, std::size_t n) {
    if (arena.holds(from)) check_source({from, n * plan.from.element_bytes, nullptr}, true);
    check_bounds_and_races(AccessType::write, {to, n * plan.to.element_bytes, nullptr}, true);
  });
}

void copy_flags(const CopyPlan& plan, bool converts) {
  const Allocation* const source = arena.find(plan.from.data);
  for_each_span(plan, converts && source != nullptr && source->has_flags,
                [&](char* to, const char* from, std::size_t n) {
                  copy_flags(to, n * plan.to.element_bytes, from, n * plan.from.element_bytes, converts);
                });
}

// A plan from a View to itself constructs or destroys elements. That is the program's code, which the hooks check.
bool is_copy(const CopyPlan& plan) { return plan.to.data != plan.from.data; }

}  // namespace

void move_bytes(char* to, const Access& from, bool by_copy_engine) {
  if (context.own.holds(from.address) && context.own.holds(to)) {
    on_local_access(AccessType::read, from);
    on_local_access(AccessType::write, {to, from.bytes, from.code});
  } else if (from.bytes != 0 && !context.quiet) {
    const Allocation* const source = check_source(from, by_copy_engine);
    check_bounds_and_races(AccessType::write, {to, from.bytes, from.code}, by_copy_engine);
    // clang loads a struct by copying it to the stack, so a kernel's copy out of the arena must be of written bytes.
    if (source != nullptr && context.thread != nullptr && !by_copy_engine && !arena.holds(to))
      check_written(*source, from);
    copy_flags(to, from.bytes, from.address, from.bytes, false);
  }
  std::memmove(to, from.address, from.bytes);
}

void fill_bytes(char* to, char byte, std::size_t bytes) {
  if (Allocation* const allocation = check_bounds_and_races(AccessType::write, {to, bytes, nullptr}, true))
    mark_written(*allocation, to, bytes);
  std::memset(to, byte, bytes);
}

void copy_bytes(void* to, const void* from, std::size_t bytes) noexcept {
  const Access source{static_cast<const char*>(from), bytes, __builtin_return_address(0)};
  check_source(source, false);
  check_bounds_and_races(AccessType::write, {static_cast<char*>(to), bytes, source.code});
  copy_flags(static_cast<char*>(to), bytes, source.address, bytes, false);
  std::memmove(to, from, bytes);
}

void CopyScope::begin() {
  was_quiet_ = context.quiet;
  if (!is_copy(plan_) || was_quiet_) return;
  if (stream_ == nullptr) {
    check_copy(plan_);
    if (Allocation* const target = arena.find(plan_.to.data);
        target != nullptr && target->original != nullptr && !target->original->is_syncing && !in_kernel()) {
      const Quiet quiet;
      const LockedStreams streams;
      target->last_write = {launch_from_here(Launch::Kind::copy)};
    }
  }
  context.quiet = true;
}

void CopyScope::end() {
  context.quiet = was_quiet_;
  if (!is_copy(plan_) || was_quiet_) return;
  if (stream_ == nullptr) return copy_flags(plan_, by_elements_);
  queue_copy(stream_, [plan = plan_, converts = by_elements_] {
    check_copy(plan);
    copy_flags(plan, converts);
  });
}

}  // namespace granum::detail::checked

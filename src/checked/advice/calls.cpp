// Advice on the host's calls: copies that change nothing, and allocations and fences in a hot loop.
#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "checked/advice/advice.hpp"
#include "checked/advice/tally.hpp"
#include "checked/checked.hpp"
#include "checked/copies.hpp"
#include "checked/quiet.hpp"
#include "checked/streams.hpp"
#include "copy/plan.hpp"

namespace granum::detail::checked::advice {
namespace {

// A smaller copy is likely to fetch a flag or a count, which the program cannot know to be the same.
constexpr std::size_t least_copy_bytes = 1024;

// Rough figures for a data-centre GPU.
constexpr double seconds_per_wait = 5e-6;
constexpr double seconds_per_copied_byte = 5e-11;

struct HostCalls {
  std::mutex mutex;
  std::map<const Allocation*, ReturnAddresses> allocated_at;
  std::multiset<ReturnAddresses> freed_from;
  gpu::vendor::Stream only_stream = nullptr;
  // A fence is needless if only kernels come before it, a kernel follows it, and the host uses nothing of the GPU's
  // until the next fence.
  bool has_launched = false;  // since the last fence
  bool has_copied = false;
  std::optional<ReturnAddresses> fence;  // the last one, while it may still prove needless
};

// Never destroyed, because a static destructor may still free a View.
HostCalls& host_calls() {
  static HostCalls& instance = *new HostCalls;
  return instance;
}

struct Noting {
  Quiet quiet;
  std::lock_guard<std::mutex> lock{host_calls().mutex};
};

void judge_fence(bool is_needless) {
  if (const auto fence = std::exchange(host_calls().fence, std::nullopt))
    tally({Kind::needless_fence, "a fence between two kernels", *fence, is_needless ? seconds_per_wait : 0,
           "the host uses nothing of the GPU's before its next fence",
           "remove it, since an instance runs its kernels in order; to time them, use GRANUM_PROFILE"});
}

bool is_live_view(const Allocation* allocation) { return allocation != nullptr && allocation->role == Role::view; }
bool is_on_device(const Allocation& allocation) { return allocation.place.kind == MemoryKind::device; }

// A buffer of zeros is no evidence, because a short run may never get to fill it.
bool changes_nothing(const CopyPlan& plan) {
  bool is_equal = true;
  bool has_values = false;
  for_each_span(plan, false, [&](const char* to, const char* from, std::size_t n) {
    const std::size_t bytes = n * plan.to.element_bytes;
    is_equal = is_equal && std::memcmp(to, from, bytes) == 0;
    has_values = has_values || std::any_of(from, from + bytes, [](char byte) { return byte != 0; });
  });
  return is_equal && has_values;
}

}  // namespace

void note_launch(gpu::vendor::Stream stream, std::string_view label) {
  if (context.quiet || is_librarys(label)) return;
  const Noting noting;
  host_calls().has_launched = true;
  // A fence may be what orders two instances.
  if (host_calls().only_stream != nullptr && host_calls().only_stream != stream) withdraw(Kind::needless_fence);
  host_calls().only_stream = stream;
}

void note_fence(std::string_view label) {
  if (!is_advising) return;
  const Noting noting;
  HostCalls& calls = host_calls();
  judge_fence(calls.has_launched);
  const bool is_programs = !is_librarys(label) || label.starts_with("Kokkos::fence");
  if (is_programs) calls.fence = callers_from();
  if (!calls.has_launched || calls.has_copied) judge_fence(false);
  calls.has_launched = calls.has_copied = false;
}

void note_queued_copy() {
  const Noting noting;
  host_calls().has_copied = true;
}

void note_host_use() {
  const Noting noting;
  judge_fence(false);
}

void note_copy(const CopyPlan& plan) {
  note_host_use();
  const Allocation* const to = arena.find(plan.to.data);
  const Allocation* const from = arena.find(plan.from.data);
  const std::size_t bytes = destination_bytes(plan);
  if (!is_live_view(to) || !is_live_view(from) || is_on_device(*to) == is_on_device(*from) ||
      bytes < least_copy_bytes || plan.to.element_bytes != plan.from.element_bytes)
    return;
  run_queued_work();
  const Quiet quiet;
  tally({Kind::unchanged_copy, "View \"" + from->label + "\" to View \"" + to->label + '"', callers_from(),
         changes_nothing(plan) ? seconds_per_wait + bytes * seconds_per_copied_byte : 0,
         "the destination already holds these " + std::to_string(bytes) + " bytes",
         "copy once before the loop, or use a DualView, which copies only what is marked as modified"});
}

// Many Views that are kept are no waste, so this counts only those that could have reused a freed one.
void note_allocation(const Allocation& allocation) {
  if (allocation.place.kind == MemoryKind::host || is_librarys(allocation.label)) return;
  const Noting noting;
  const ReturnAddresses& place = host_calls().allocated_at[&allocation] = callers_from();
  const auto freed = host_calls().freed_from.find(place);
  if (freed == host_calls().freed_from.end()) return;
  host_calls().freed_from.erase(freed);
  tally({Kind::repeated_allocation, "View \"" + allocation.label + '"', place, 2 * seconds_per_wait,
         "it takes the place of one that was freed, and freeing waits for the whole GPU",
         "allocate it once before the loop, and reuse it"});
}

void note_free(const Allocation& allocation) {
  const Noting noting;
  if (auto entry = host_calls().allocated_at.extract(&allocation))
    host_calls().freed_from.insert(std::move(entry.mapped()));
}

}  // namespace granum::detail::checked::advice

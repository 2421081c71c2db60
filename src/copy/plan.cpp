// Makes a CopyPlan from two Views and reshapes it.
#include "copy/plan.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace granum::detail {
namespace {

void append_axis(CopyPlan& plan, std::size_t extent, std::size_t to_stride, std::size_t from_stride) {
  plan.extent[plan.rank] = extent;
  plan.to.stride[plan.rank] = to_stride;
  plan.from.stride[plan.rank] = from_stride;
  ++plan.rank;
}

CopyPlan without_axes(const CopyPlan& plan) {
  CopyPlan result;
  result.to = {plan.to.data, plan.to.element_bytes};
  result.from = {plan.from.data, plan.from.element_bytes};
  return result;
}

// Among the axes that have several elements and no bit in `taken`, returns the fastest in `to`, or -1 if there is none.
int fastest_remaining_axis(const CopyPlan& plan, unsigned taken) {
  int fastest = -1;
  for (int axis = 0; axis < plan.rank; ++axis) {
    if ((taken >> axis & 1) != 0 || plan.extent[axis] <= 1) continue;
    if (fastest < 0 || plan.to.stride[axis] < plan.to.stride[fastest]) fastest = axis;
  }
  return fastest;
}

// Cuts contiguous segments of memory into words. A segment is a whole row along axis 0 if `by_rows`, and otherwise one
// element. The source of a fill stays in place and does not limit the word.
CopyPlan segments_in_words(const CopyPlan& plan, bool by_rows, bool is_fill) {
  const int first_outer_axis = by_rows ? 1 : 0;
  const std::size_t segment_bytes = plan.to.element_bytes * (by_rows ? plan.extent[0] : 1);

  // The word is the largest power of two that divides every size, address and stride.
  std::size_t bits = widest_word | segment_bytes | reinterpret_cast<std::uintptr_t>(plan.to.data);
  if (!is_fill) bits |= reinterpret_cast<std::uintptr_t>(plan.from.data);
  for (int axis = first_outer_axis; axis < plan.rank; ++axis) bits |= plan.to.stride[axis] | plan.from.stride[axis];
  const std::size_t word = bits & -bits;

  CopyPlan result = without_axes(plan);
  result.to.element_bytes = result.from.element_bytes = word;
  append_axis(result, segment_bytes / word, word, is_fill ? 0 : word);
  for (int axis = first_outer_axis; axis < plan.rank; ++axis)
    append_axis(result, plan.extent[axis], plan.to.stride[axis], plan.from.stride[axis]);
  return simplified(result);
}

}  // namespace

std::size_t CopyPlan::size() const { return std::accumulate(extent, extent + rank, std::size_t{1}, std::multiplies()); }

bool is_empty(const ViewDescriptor& view) { return std::count(view.extent, view.extent + view.rank, 0U) != 0; }

std::string extents_text(int rank, const std::size_t* extents) {
  std::string text;
  for (int r = 0; r < rank; ++r) text.append(r == 0 ? "" : " x ").append(std::to_string(extents[r]));
  return text;
}

CopyPlan plan_over(const ViewDescriptor& to, const ViewDescriptor& from) {
  CopyPlan plan;
  plan.to = {static_cast<char*>(to.data), to.element_bytes};
  plan.from = {static_cast<char*>(from.data), from.element_bytes};
  for (int r = 0; r < to.rank; ++r)
    append_axis(plan, to.extent[r], to.stride[r] * to.element_bytes, from.stride[r] * from.element_bytes);
  return simplified(plan);
}

CopyPlan simplified(const CopyPlan& plan) {
  CopyPlan result = without_axes(plan);
  unsigned taken = 0;
  for (int next; (next = fastest_remaining_axis(plan, taken)) >= 0; taken |= 1U << next) {
    const int last = result.rank - 1;
    if (last >= 0 && plan.to.stride[next] == result.to.stride[last] * result.extent[last] &&
        plan.from.stride[next] == result.from.stride[last] * result.extent[last])
      result.extent[last] *= plan.extent[next];
    else
      append_axis(result, plan.extent[next], plan.to.stride[next], plan.from.stride[next]);
  }
  if (result.rank == 0) append_axis(result, 1, plan.to.element_bytes, plan.from.element_bytes);
  return result;
}

CopyPlan reversed(CopyPlan plan) {
  std::swap(plan.to, plan.from);
  return simplified(plan);
}

CopyPlan::Side packed_side(const CopyPlan& plan, char* data, std::size_t element_bytes) {
  CopyPlan::Side side{data, element_bytes};
  std::size_t stride = element_bytes;
  for (int axis = 0; axis < plan.rank; stride *= plan.extent[axis++]) side.stride[axis] = stride;
  return side;
}

int fastest_in_source(const CopyPlan& plan) {
  int fastest = 0;
  for (int axis = 1; axis < plan.rank; ++axis)
    if (plan.from.stride[axis] != 0 && plan.from.stride[axis] < plan.from.stride[fastest]) fastest = axis;
  return fastest;
}

CopyPlan in_words(const CopyPlan& plan) {
  const std::size_t bytes = plan.to.element_bytes;
  const bool by_rows = plan.to.stride[0] == bytes && plan.from.stride[0] == bytes;
  return segments_in_words(plan, by_rows, /*is_fill=*/false);
}

bool as_word_fill(const CopyPlan& plan, WordFill& fill) {
  const std::size_t bytes = plan.to.element_bytes;
  const char* const value = plan.from.data;
  const auto repeats_every = [&](std::size_t period) {
    return bytes % period == 0 && std::memcmp(value, value + period, bytes - period) == 0;
  };
  std::size_t period = 1;
  while (period <= widest_word && !repeats_every(period)) period *= 2;
  if (period > widest_word) return false;

  const bool by_rows = plan.to.stride[0] == bytes;
  fill.plan = segments_in_words(plan, by_rows, /*is_fill=*/true);
  fill.plan.from = {fill.word, fill.plan.to.element_bytes};
  for (std::size_t i = 0; i < widest_word; ++i) fill.word[i] = value[i & (period - 1)];
  fill.one_byte = period == 1;
  return fill.plan.to.element_bytes >= period;
}

void split(const CopyPlan& plan, std::size_t max_elements, const std::function<void(const CopyPlan&)>& visit) {
  if (plan.size() <= max_elements) return visit(plan);
  // Cut along the slowest axis. If one slice of it is still too large, the recursion cuts the next axis.
  int axis = plan.rank - 1;
  while (plan.extent[axis] == 1) --axis;
  const std::size_t step = std::max<std::size_t>(max_elements / (plan.size() / plan.extent[axis]), 1);
  for (std::size_t first = 0; first < plan.extent[axis]; first += step) {
    CopyPlan part = plan;
    part.extent[axis] = std::min(step, plan.extent[axis] - first);
    part.to.data += first * plan.to.stride[axis];
    part.from.data += first * plan.from.stride[axis];
    split(part, max_elements, visit);
  }
}

}  // namespace granum::detail

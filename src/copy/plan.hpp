// Makes a CopyPlan from two Views and reshapes it. Nothing here reads an element, apart from the value of a fill.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <granum/runtime/copy.hpp>

namespace granum::detail {

bool is_empty(const ViewDescriptor& view);
inline bool has_elements(const ViewDescriptor& view) { return view.data != nullptr && !is_empty(view); }

// The indices [first, first + count) of one dimension.
inline ViewDescriptor narrowed(ViewDescriptor view, int dimension, std::size_t first, std::size_t count) {
  view.data = static_cast<char*>(view.data) + first * view.stride[dimension] * view.element_bytes;
  view.extent[dimension] = count;
  return view;
}

// Returns text such as "100 x 3".
std::string extents_text(int rank, const std::size_t* extents);

// Describes one value in host memory as the source of a fill. All its strides are zero.
inline ViewDescriptor fill_source(const void* value, std::size_t bytes) { return {const_cast<void*>(value), bytes}; }

// Returns the simplified plan that covers the extents of `to`, which must not be empty.
CopyPlan plan_over(const ViewDescriptor& to, const ViewDescriptor& from);

// Drops the axes of one element, sorts the rest by their stride in `to`, and merges those that continue each other on
// both sides. The result pairs the same elements, and has at least one axis.
CopyPlan simplified(const CopyPlan& plan);

// Returns the simplified plan of the copy in the opposite direction.
CopyPlan reversed(CopyPlan plan);

inline std::size_t destination_bytes(const CopyPlan& plan) { return plan.size() * plan.to.element_bytes; }

// Whether the elements of a simplified plan are all adjacent in the destination.
inline bool is_destination_contiguous(const CopyPlan& plan) {
  return plan.rank == 1 && plan.to.stride[0] == plan.to.element_bytes;
}

// Whether they are adjacent on both sides, and in the same order.
inline bool is_contiguous(const CopyPlan& plan) {
  return is_destination_contiguous(plan) && plan.from.stride[0] == plan.from.element_bytes;
}

// Describes a buffer at `data` that holds the plan's elements in order and without gaps.
CopyPlan::Side packed_side(const CopyPlan& plan, char* data, std::size_t element_bytes);

// Returns the axis with the smallest stride in the source. If that is not axis 0, the copy is a transpose.
int fastest_in_source(const CopyPlan& plan);

// Calls `visit`, in order, on parts of the plan that have at most `max_elements` elements each.
void split(const CopyPlan& plan, std::size_t max_elements, const std::function<void(const CopyPlan&)>& visit);

// Bytes are copied in words of 1, 2, 4, 8 or 16, so that five versions of each loop serve every element type.
inline constexpr std::size_t widest_word = 16;

// Returns a simplified plan for the same bytes, whose elements are the widest words that sizes and addresses allow.
CopyPlan in_words(const CopyPlan& plan);

// A fill that writes the same bytes to every word of the destination.
struct WordFill {
  CopyPlan plan;  // Its source points to `word`.
  alignas(widest_word) char word[widest_word];
  bool one_byte;  // All bytes of the word are equal.
};

// Restates a fill in words. Returns false if no word that the destination allows holds the value's repeating pattern.
bool as_word_fill(const CopyPlan& plan, WordFill& fill);

// Whether a byte of the destination may also be a byte of the source. "No" is always right. "Yes" may be wrong, but
// only for strides that would take long to decide.
bool may_overlap(const CopyPlan& plan);

// A copy between overlapping Views. Each part in turn is copied to a buffer, and from there to the destination.
struct BufferedCopyPlan {
  std::vector<CopyPlan> parts;
  std::size_t buffer_bytes;
};

// Cuts a simplified plan into parts, in such an order that every element is read before it is overwritten.
BufferedCopyPlan plan_buffered_copy(const CopyPlan& plan);

}  // namespace granum::detail

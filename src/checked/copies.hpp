// Copies, which carry along which bytes were never written.
#pragma once

#include "checked/races.hpp"

namespace granum::detail::checked {

// A memmove with its checks. `by_copy_engine` allows it any memory space.
void move_bytes(char* to, const Access& from, bool by_copy_engine);

// Calls visit(to, from, n) for runs of n elements that are adjacent on both sides, or for single elements.
template <class Visit>
void for_each_run(const Walk& walk, bool singly, const Visit& visit) {
  const bool adjacent = walk.to.stride[0] == walk.to.element_bytes &&
                        (walk.from.stride[0] == walk.from.element_bytes || !arena.holds(walk.from.data));
  const std::size_t length = adjacent && !singly ? walk.extent[0] : 1;
  for (std::size_t first = 0, size = walk.size(); first < size; first += length) {
    char* to = walk.to.data;
    const char* from = walk.from.data;
    std::size_t rest = first;
    for (int axis = 0; axis < walk.rank; rest /= walk.extent[axis++]) {
      to += rest % walk.extent[axis] * walk.to.stride[axis];
      from += rest % walk.extent[axis] * walk.from.stride[axis];
    }
    visit(to, from, length);
  }
}

}  // namespace granum::detail::checked

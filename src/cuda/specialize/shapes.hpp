// Tells whether a loop could tell the shapes of its launches apart.
#pragma once

#include <string_view>

namespace granum::detail::cuda {

// Whether an isolated kernel that is free of races might compute something else in blocks of another shape.
bool sees_its_shape(std::string_view ptx, bool is_league);

}  // namespace granum::detail::cuda

// An operation that is associative but not commutative, so that any slip in order shows.
#pragma once

#include "every_space.hpp"

namespace test {

// The map x -> scale * x + shift. Adding one appends it.
struct Affine {
  std::uint32_t scale = 1;
  std::uint32_t shift = 0;

  KOKKOS_FUNCTION static Affine number(std::uint64_t n) { return {noise(n) | 1, noise(~n)}; }
  KOKKOS_FUNCTION Affine& operator+=(const Affine& then) {
    return *this = {then.scale * scale, then.scale * shift + then.shift};
  }
  KOKKOS_FUNCTION bool operator==(const Affine& other) const { return scale == other.scale && shift == other.shift; }
};

}  // namespace test

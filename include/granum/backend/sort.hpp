// The GPU vendor's own radix sort, under the name `VendorSort`.
#pragma once

#include <granum/config.hpp>

#if defined(GRANUM_HAS_GPU) && defined(__HIP__)
#include <granum/backend/hip/sort.hpp>
#elif defined(GRANUM_HAS_GPU) && defined(__CUDACC__)
#include <granum/backend/cuda/sort.hpp>
#else
namespace granum::detail {

struct VendorSort {
  template <class Key>
  static constexpr bool takes = false;
  // Only discarded branches name it.
  static void radix_sort(const auto&...);
};

}  // namespace granum::detail
#endif

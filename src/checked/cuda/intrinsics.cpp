// CUDA's indices, barriers and fence, in terms of the running block.
#include <granum/backend/checked/cuda/compiler.hpp>

#include "checked/barriers.hpp"
#include "checked/block.hpp"

namespace granum::detail::checked {

dim3 thread_index() noexcept { return {running_thread().x, running_thread().y, 0}; }
dim3 block_shape() noexcept { return {block.grid->threads_x, block.grid->threads_y}; }

}  // namespace granum::detail::checked

inline namespace granum_cuda {

namespace checked = granum::detail::checked;

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
void __syncthreads() noexcept {
  checked::block_barrier(false, checked::Returned::excused, __builtin_return_address(0));
}

int __syncthreads_count(int predicate) noexcept {
  return static_cast<int>(
      checked::block_barrier(predicate != 0, checked::Returned::excused, __builtin_return_address(0)));
}

int __syncthreads_and(int predicate) noexcept {
  return checked::block_barrier(predicate == 0, checked::Returned::excused, __builtin_return_address(0)) == 0 ? 1 : 0;
}

int __syncthreads_or(int predicate) noexcept {
  return checked::block_barrier(predicate != 0, checked::Returned::excused, __builtin_return_address(0)) != 0 ? 1 : 0;
}

void __threadfence() noexcept { checked::memory_fence(); }
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace granum_cuda

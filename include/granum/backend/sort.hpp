// The GPU vendor's own radix sort, where there is one: CUB's, on CUDA.
#pragma once

#include <granum/runtime/gpu.hpp>
#include <granum/runtime/sort.hpp>
#include <granum/space/spaces.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDACC__)
#include <cub/device/device_radix_sort.cuh>

namespace granum::detail::gpu {

inline constexpr bool has_vendor_sort = true;

// Calls `sort(work, bytes)` once to learn how much working memory it needs, and again to run it.
template <class Sort>
void run_cub(const Kokkos::Cuda& exec, const Sort& sort) {
  const OnDevice scope(exec.cuda_device());
  std::size_t bytes = 0;
  KOKKOS_IMPL_CUDA_SAFE_CALL(sort(nullptr, bytes));
  const Allocated work = allocate({MemoryKind::device, exec.cuda_device()}, "Kokkos::sort::work", bytes + 1, 256);
  KOKKOS_IMPL_CUDA_SAFE_CALL(sort(work.data, bytes));
}

// Two arrays between which CUB's passes go back and forth.
template <class T>
struct Alternating : cub::DoubleBuffer<T> {
  Alternating(const Kokkos::Cuda& exec, T* data, std::size_t count)
      : spare(allocate({MemoryKind::device, exec.cuda_device()}, "Kokkos::sort::spare", count * sizeof(T), 256)) {
    this->d_buffers[0] = data;
    this->d_buffers[1] = static_cast<T*>(spare.data);
  }

  void bring_home(const Kokkos::Cuda& exec, std::size_t count) {
    if (this->selector != 0)
      KOKKOS_IMPL_CUDA_SAFE_CALL(
          cudaMemcpyAsync(this->d_buffers[0], spare.data, count * sizeof(T), cudaMemcpyDefault, exec.cuda_stream()));
  }

  Allocated spare;
};

template <class Key, class Payload>
void vendor_radix_sort(const Kokkos::Cuda& exec, Key* keys, Payload* payload, std::size_t count) {
  constexpr int bits = 8 * sizeof(Key);
  Alternating<Key> key_arrays(exec, keys, count);
  if constexpr (std::is_empty_v<Payload>) {
    run_cub(exec, [&](void* work, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(work, bytes, key_arrays, count, 0, bits, exec.cuda_stream());
    });
  } else {
    Alternating<Payload> payload_arrays(exec, payload, count);
    run_cub(exec, [&](void* work, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(work, bytes, key_arrays, payload_arrays, count, 0, bits,
                                             exec.cuda_stream());
    });
    payload_arrays.bring_home(exec, count);
  }
  key_arrays.bring_home(exec, count);
}

}  // namespace granum::detail::gpu
#else
namespace granum::detail::gpu {

inline constexpr bool has_vendor_sort = false;
// Named only in discarded branches.
void vendor_radix_sort(const auto&...);

}  // namespace granum::detail::gpu
#endif

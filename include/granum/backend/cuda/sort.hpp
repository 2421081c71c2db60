// CUB's radix sort.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include <granum/backend/cuda_hip/sort.hpp>

namespace granum::detail {

struct Cub {
  template <class Key, class Payload>
  static void sort(void* work, std::size_t& work_bytes, cuda_hip::ArrayPair<Key> keys,
                   cuda_hip::ArrayPair<Payload> payload, std::size_t count, cudaStream_t stream) {
    const auto check = [](cudaError_t error) {
      if (error != cudaSuccess) raise("Kokkos::sort: %s", cudaGetErrorString((cudaGetLastError(), error)));
    };
    const auto copy_back = [&](const auto& arrays) {
      if (arrays.selector != 0)
        check(cudaMemcpyAsync(arrays.d_buffers[0], arrays.d_buffers[1], count * sizeof *arrays.d_buffers[0],
                              cudaMemcpyDefault, stream));
    };
    constexpr int bits = 8 * sizeof(Key);
    cub::DoubleBuffer<Key> key_arrays(keys.own, keys.spare);
    if constexpr (std::is_empty_v<Payload>) {
      check(cub::DeviceRadixSort::SortKeys(work, work_bytes, key_arrays, count, 0, bits, stream));
    } else {
      cub::DoubleBuffer<Payload> payload_arrays(payload.own, payload.spare);
      check(cub::DeviceRadixSort::SortPairs(work, work_bytes, key_arrays, payload_arrays, count, 0, bits, stream));
      copy_back(payload_arrays);
    }
    copy_back(key_arrays);
  }
};

using VendorSort = cuda_hip::RadixSort<Cub>;

}  // namespace granum::detail

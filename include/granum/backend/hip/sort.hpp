// rocPRIM's radix sort.
#pragma once

#include <cstring>

#include <rocprim/device/device_radix_sort.hpp>

#include <granum/backend/cuda_hip/sort.hpp>

namespace granum::detail {

struct RocPrim {
  template <class Key, class Payload>
  static void sort(void* work, std::size_t& work_bytes, cuda_hip::ArrayPair<Key> keys,
                   cuda_hip::ArrayPair<Payload> payload, std::size_t count, hipStream_t stream) {
    const auto copy_back = [&](const auto* sorted, void* own) {
      if (work != nullptr && sorted != own)
        KOKKOS_IMPL_HIP_SAFE_CALL(hipMemcpyAsync(own, sorted, count * sizeof *sorted, hipMemcpyDefault, stream));
    };
    constexpr unsigned bits = 8 * sizeof(Key);
    // While it only measures, rocPRIM would take a null spare array for a request to make its own.
    rocprim::double_buffer<Key> key_arrays(keys.own, work != nullptr ? keys.spare : keys.own);
    if constexpr (std::is_empty_v<Payload>) {
      KOKKOS_IMPL_HIP_SAFE_CALL(rocprim::radix_sort_keys(work, work_bytes, key_arrays, count, 0, bits, stream));
    } else {
      rocprim::double_buffer<Payload> payload_arrays(payload.own, work != nullptr ? payload.spare : payload.own);
      KOKKOS_IMPL_HIP_SAFE_CALL(
          rocprim::radix_sort_pairs(work, work_bytes, key_arrays, payload_arrays, count, 0, bits, stream));
      copy_back(payload_arrays.current(), payload.own);
    }
    copy_back(key_arrays.current(), keys.own);
  }
};

using VendorSort = cuda_hip::RadixSort<RocPrim>;

}  // namespace granum::detail

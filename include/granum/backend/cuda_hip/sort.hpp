// Gives a vendor's radix sort its working memory.
#pragma once

#include <granum/runtime/gpu.hpp>
#include <granum/runtime/sort.hpp>
#include <granum/space/spaces.hpp>

namespace granum::detail::cuda_hip {

// A sort's passes go back and forth between two arrays, and may end in the spare one.
template <class T>
struct ArrayPair {
  T* own;
  T* spare = nullptr;
};

// Library::sort queues the sort and leaves the result in the own arrays. With no `work`, it only sets `work_bytes`.
template <class Library>
struct RadixSort {
  // clang 19 turns CUB's reads of single bytes into wide ones that are misaligned.
  template <class Key>
#if defined(__CUDA__) && __clang_major__ < 20
  static constexpr bool takes = sizeof(Key) > 1;
#else
  static constexpr bool takes = true;
#endif

  template <class Key, class Payload>
  static void radix_sort(const GpuSpaces::Execution& exec, Key* keys, Payload* payload, std::size_t count) {
    constexpr std::size_t alignment = 256;
    const gpu::OnDevice scope(exec.impl_device());
    std::size_t work_bytes = 0;
    Library::sort(nullptr, work_bytes, ArrayPair<Key>{keys}, ArrayPair<Payload>{payload}, count, exec.impl_stream());

    // One allocation, because each large one costs as much as a pass.
    const std::size_t key_bytes = round_up(count * sizeof(Key), alignment);
    const std::size_t spare_bytes =
        key_bytes + (std::is_empty_v<Payload> ? 0 : round_up(count * sizeof(Payload), alignment));
    const Allocated spare =
        allocate({MemoryKind::device, exec.impl_device()}, "Kokkos::sort::spare", spare_bytes + work_bytes, alignment);
    char* const memory = static_cast<char*>(spare.data);
    Library::sort(memory + spare_bytes, work_bytes, ArrayPair<Key>{keys, reinterpret_cast<Key*>(memory)},
                  ArrayPair<Payload>{payload, reinterpret_cast<Payload*>(memory + key_bytes)}, count,
                  exec.impl_stream());
  }
};

}  // namespace granum::detail::cuda_hip

// The atomic instructions of CUDA, for the device pass. backend/interface.hpp says what each one does.
#pragma once

#include <granum/backend/cuda_hip/atomics.hpp>

#ifdef __CUDA_ARCH__
namespace granum::detail::cuda {

struct Atomics {
#if defined(__NVCC__) && CUDA_VERSION >= 12030
  static constexpr bool has_wide_word = __CUDA_ARCH__ >= 900;
#else
  static constexpr bool has_wide_word = false;
#endif

  template <class W>
  __device__ static W load(const W* word) {
    return *static_cast<const volatile W*>(word);
  }

  template <class W>
  __device__ static W load_for_swap(const W* word) {
    if constexpr (sizeof(W) <= 8) {
      return load(word);
    } else {
      W seen;
      asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(seen.low), "=l"(seen.high) : "l"(word));
      return seen;
    }
  }

  template <class W>
  __device__ static void store(W* word, W value) {
    *static_cast<volatile W*>(word) = value;
  }

  template <class W>
  __device__ static W load_acquire(const W* word) {
    W seen;
    if constexpr (sizeof(W) == 8)
      asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(seen) : "l"(word) : "memory");
    else
      asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(word) : "memory");
    return seen;
  }

  template <class W>
  __device__ static void store_release(W* word, W value) {
    if constexpr (sizeof(W) == 8)
      asm volatile("st.release.gpu.b64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
    else
      asm volatile("st.release.gpu.b32 [%0], %1;" ::"l"(word), "r"(value) : "memory");
  }

  template <class W>
  __device__ static W exchange(W* word, W value) {
    return atomicExch(word, value);
  }

  template <class W>
  __device__ static W compare_and_swap(W* word, W expected, W desired) {
    if constexpr (sizeof(W) >= 4) {
      return atomicCAS(word, expected, desired);
    } else {
      // The hardware swaps no less than four bytes, so retry while only the neighbours change.
      const unsigned offset = reinterpret_cast<std::uintptr_t>(word) % 4;
      unsigned* const whole = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(word) - offset);
      const unsigned change = unsigned(expected ^ desired) << 8 * offset;
      unsigned seen = load(whole);
      while (W(seen >> 8 * offset) == expected) {
        const unsigned found = atomicCAS(whole, seen, seen ^ change);
        if (found == seen) break;
        seen = found;
      }
      return W(seen >> 8 * offset);
    }
  }

  template <AtomicOp op, class T>
  static constexpr bool has_instruction = cuda_hip::has_instruction<op, T>;

  // Where the result is unused, the compiler emits RED, which does not wait for memory.
  template <AtomicOp op, class T>
  __device__ static T fetch_and_apply(T* address, T value) {
    using Signed = std::conditional_t<sizeof(T) == 4, int, long long>;
    constexpr bool by_sign = std::is_signed_v<T> && (op == AtomicOp::min || op == AtomicOp::max);
    using Operand =
        std::conditional_t<std::is_floating_point_v<T>, T, std::conditional_t<by_sign, Signed, Word<sizeof(T)>>>;
    Operand* const target = reinterpret_cast<Operand*>(address);
    const Operand operand = Operand(value);
    if constexpr (op == AtomicOp::add) {
      return T(atomicAdd(target, operand));
    } else if constexpr (op == AtomicOp::sub) {
      return T(atomicAdd(target, -operand));
    } else if constexpr (op == AtomicOp::min) {
      return T(atomicMin(target, operand));
    } else if constexpr (op == AtomicOp::max) {
      return T(atomicMax(target, operand));
    } else if constexpr (op == AtomicOp::bit_and) {
      return T(atomicAnd(target, operand));
    } else if constexpr (op == AtomicOp::bit_or) {
      return T(atomicOr(target, operand));
    } else {
      return T(atomicXor(target, operand));
    }
  }

  __device__ static void full_fence() { __threadfence(); }
  __device__ static void acquire_release_fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

  template <class T, class Action>
  __device__ static T with_lock(const T* address, const Action& action) {
    // A longer sleep eases the traffic on a contended lock and leaves it idle for longer.
    constexpr unsigned longest_sleep_ns = 16384;
    unsigned* const lock = cuda_hip::lock_for(address);

    // Since Volta the lanes of a warp make progress on their own, so a waiting lane cannot stall the holder.
    for (unsigned sleep_ns = 32; atomicExch(lock, 1u) != 0;) {
      __nanosleep(sleep_ns);
      if (sleep_ns < longest_sleep_ns) sleep_ns *= 2;
    }
    acquire_release_fence();
    T result = action();
    acquire_release_fence();
    store(lock, 0u);
    return result;
  }
};

}  // namespace granum::detail::cuda
#endif

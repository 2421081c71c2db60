// What the GPU engine asks of a back end, emulated on the CPU. backend/cuda/primitives.hpp says what each one does.
#pragma once

#include <cstddef>
#include <cstdint>

#include <granum/runtime/gpu.hpp>

namespace granum::detail::checked {

// What a launch needs to keep a kernel's arguments and run it later.
struct KernelEntry {
  void (*run)(const void* driver, const void* functor);
  std::size_t driver_bytes;
  std::size_t functor_bytes;
  unsigned max_threads;  // 0 for no bound
};

void shuffle(std::uint32_t mask, std::uint32_t* words, unsigned count, unsigned source) noexcept;
// `number` counts the cells of the box, axis 0 fastest.
void begin_cell(std::uint64_t number, const gpu::Axis* axes, int rank, bool first_fastest) noexcept;

}  // namespace granum::detail::checked

namespace granum::detail::gpu {

inline constexpr unsigned warp_width = 32;
using LaneMask = std::uint32_t;

[[gnu::const]] unsigned lane() noexcept;
[[gnu::const]] unsigned lanes() noexcept;
[[gnu::const]] unsigned row() noexcept;
[[gnu::const]] unsigned rows() noexcept;
[[gnu::const]] unsigned block() noexcept;
[[gnu::const]] unsigned blocks() noexcept;
unsigned hardware_thread() noexcept;

bool sync_block_any(bool mine) noexcept;
inline void sync_block() { sync_block_any(false); }
LaneMask ballot(LaneMask mask, bool vote) noexcept;
inline void sync_lanes(LaneMask mask) { ballot(mask, false); }
inline void expect_converged(LaneMask mask) { sync_lanes(mask); }

template <unsigned Count>
void shuffle_words(LaneMask mask, std::uint32_t (&words)[Count], unsigned source) {
  checked::shuffle(mask, words, Count, source);
}
inline unsigned highest_bit(std::uint32_t bits) { return 31 - __builtin_clz(bits); }

// One thread runs at a time, and blocks run in the order in which they take their tickets, so these need no care.
inline void fence_device() {}
inline unsigned count_up(std::uint32_t* counter, unsigned total) {
  const unsigned count = *counter;
  *counter = count + 1 < total ? count + 1 : 0;
  return count;
}
inline std::uint64_t load_live(const std::uint64_t* word) { return *word; }
inline void store_live(std::uint64_t* word, std::uint64_t value) { *word = value; }

[[gnu::const]] char* shared_memory() noexcept;
inline constexpr unsigned exchange_words = 256;
[[gnu::const]] std::uint32_t* exchange_area() noexcept;

void begin_iteration(std::int64_t index) noexcept;
template <class Form>
GRANUM_UNWATCHED void begin_iteration(const typename Form::Counter* cell, const Axis* axes) {
  std::uint64_t number = 0;
  for (int axis = Form::rank - 1; axis >= 0; --axis)
    number = number * axes[axis].extent + (static_cast<std::uint64_t>(cell[axis]) - axes[axis].begin);
  checked::begin_cell(number, axes, Form::rank, Form::first_fastest);
}
void begin_team(const TeamPlan& plan, unsigned league_rank) noexcept;
void end_team() noexcept;
void end_iterations() noexcept;

inline constexpr std::size_t max_argument_bytes = 32764;

template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
const void* kernel_entry() {
  static constexpr checked::KernelEntry entry{
      [](const void* driver, const void* functor) {
        (*static_cast<const Driver*>(driver))(*static_cast<const Functor*>(functor));
      },
      sizeof(Driver), sizeof(Functor), MaxThreads};
  return &entry;
}

}  // namespace granum::detail::gpu

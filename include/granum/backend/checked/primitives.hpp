// The GPU primitives, emulated on the CPU. backend/interface.hpp says what each one does.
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

void shuffle(std::uint64_t mask, std::uint32_t* words, unsigned count, unsigned source) noexcept;
// `number` counts the cells of the box, axis 0 fastest.
void begin_cell(std::uint64_t number, const gpu::Axis* axes, int rank, bool first_fastest) noexcept;

struct Primitives {
  static constexpr unsigned warp_width = GRANUM_NARROWEST_WARP;
  using LaneMask = std::conditional_t<warp_width == 64, std::uint64_t, std::uint32_t>;
  static constexpr unsigned exchange_words = 256;
  static constexpr std::size_t max_argument_bytes = warp_width == 64 ? 3840 : 32764;

  [[gnu::const]] static unsigned thread_x() noexcept;
  [[gnu::const]] static unsigned thread_y() noexcept;
  [[gnu::const]] static unsigned threads_x() noexcept;
  [[gnu::const]] static unsigned threads_y() noexcept;
  static unsigned team_rank() noexcept { return thread_y(); }
  static unsigned team_size() noexcept { return threads_y(); }
  [[gnu::const]] static unsigned block_index() noexcept;
  [[gnu::const]] static unsigned block_count() noexcept;
  static unsigned hardware_thread() noexcept;

  static void sync_block() { sync_block_any(false); }
  static bool sync_block_any(bool mine) noexcept;

  static void sync_lanes(LaneMask mask) { ballot(mask, false); }
  static void expect_converged(LaneMask mask) { sync_lanes(mask); }
  template <unsigned Count>
  static void shuffle_words(LaneMask mask, std::uint32_t (&words)[Count], unsigned source) {
    checked::shuffle(mask, words, Count, source);
  }
  static LaneMask ballot(LaneMask mask, bool vote) noexcept;
  static unsigned highest_bit(LaneMask bits) { return 63 - __builtin_clzll(bits); }
  static unsigned lane() { return hardware_thread() % warp_width; }
  static LaneMask active_ballot(bool vote) noexcept;
  static LaneMask active_match(const void* key) noexcept;

  // One thread runs at a time, so these need no care.
  static void fence_device() {}
  static unsigned increment_wrapping(std::uint32_t* counter, unsigned total) {
    const unsigned count = *counter;
    *counter = count + 1 < total ? count + 1 : 0;
    return count;
  }
  static std::uint64_t load_relaxed(const std::uint64_t* word) { return *word; }
  static void store_relaxed(std::uint64_t* word, std::uint64_t value) { *word = value; }

  [[gnu::const]] static char* shared_memory() noexcept;
  [[gnu::const]] static std::uint32_t* exchange_area() noexcept;

  static void begin_iteration(std::int64_t index) noexcept;
  template <class Traits>
  GRANUM_UNWATCHED static void begin_cell(const typename Traits::Counter* cell, const gpu::Axis* axes) {
    std::uint64_t number = 0;
    for (int axis = Traits::rank - 1; axis >= 0; --axis)
      number = number * axes[axis].extent + (static_cast<std::uint64_t>(cell[axis]) - axes[axis].begin);
    checked::begin_cell(number, axes, Traits::rank, Traits::first_fastest);
  }
  static void begin_team(const gpu::TeamPlan& plan, unsigned league_rank) noexcept;
  static void end_team() noexcept;
  static void end_iterations() noexcept;

  template <class Driver, class Functor, unsigned MaxThreads, unsigned MinBlocks>
  static const void* kernel_entry() {
    static constexpr KernelEntry entry{[](const void* driver, const void* functor) {
                                         (*static_cast<const Driver*>(driver))(*static_cast<const Functor*>(functor));
                                       },
                                       sizeof(Driver), sizeof(Functor), MaxThreads};
    return &entry;
  }
};

}  // namespace granum::detail::checked

namespace granum::detail {
using Gpu = checked::Primitives;
}

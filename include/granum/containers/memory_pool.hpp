// MemoryPool: allocation inside kernels, with no locks.
#pragma once

#include <granum/numerics/bits.hpp>
#include <granum/runtime/memory_pool.hpp>
#include <granum/view/mirror.hpp>

namespace Kokkos {

// The pool is divided into superblocks. Each has blocks of one size, a count of those in use, and one bit for each
// block. To allocate, a thread increments the count of a superblock. If the count shows that there was room, one of the
// bits is sure to be free, and the thread takes it. An empty superblock can switch to any block size. A "shift" is the
// base-2 logarithm of a size.
template <class DeviceType>
class MemoryPool {
  using State = granum::detail::SuperblockState;
  using PoolDevice = Device<typename DeviceType::execution_space, typename DeviceType::memory_space>;

 public:
  using memory_space = typename DeviceType::memory_space;
  using usage_statistics = granum::detail::PoolUsage;
  // Kokkos's limits, by which programs size their pools. This pool accepts more.
  static constexpr std::uint32_t max_superblock_size = 1U << 31;
  static constexpr std::uint32_t max_block_per_superblock = 1U << 25;

  MemoryPool() = default;
  // Sizes are rounded up: the total to whole superblocks, and the others to powers of two. Pass 0 to let the library
  // choose a size.
  MemoryPool(const memory_space& space, std::size_t min_total_bytes, std::size_t min_block_bytes = 0,
             std::size_t max_block_bytes = 0, std::size_t min_superblock_bytes = 0)
      : shape_(min_total_bytes, min_block_bytes, max_block_bytes, min_superblock_bytes),
        states_("Kokkos::MemoryPool::states", std::size_t{1} + shape_.superblocks + shape_.max_shift),
        taken_("Kokkos::MemoryPool::taken", shape_.superblocks, shape_.words_of(shape_.min_shift)),
        bytes_(view_alloc(WithoutInitializing, space, "Kokkos::MemoryPool"), capacity()) {}

  // Whether the two are copies of one pool.
  KOKKOS_FUNCTION bool operator==(const MemoryPool& other) const { return states_.data() == other.states_.data(); }

  KOKKOS_FUNCTION std::size_t capacity() const noexcept {
    return static_cast<std::size_t>(shape_.superblocks) << shape_.superblock_shift;
  }
  KOKKOS_FUNCTION std::size_t min_block_size() const noexcept { return std::size_t{1} << shape_.min_shift; }
  KOKKOS_FUNCTION std::size_t max_block_size() const noexcept { return std::size_t{1} << shape_.max_shift; }
  KOKKOS_FUNCTION int number_of_superblocks() const noexcept { return shape_.superblocks; }
  // Returns the size of the block that allocate(bytes) would use, or 0 if `bytes` is too large.
  KOKKOS_FUNCTION std::size_t allocate_block_size(std::size_t bytes) const noexcept {
    return bytes <= max_block_size() ? std::size_t{1} << shift_for(bytes) : 0;
  }

  // Returns null for 0 bytes, or after finding the pool exhausted `attempts` times.
  KOKKOS_FUNCTION void* allocate(std::size_t bytes, int attempts = 1) const noexcept {
    if (bytes == 0 || shape_.superblocks == 0) return nullptr;
    if (bytes > max_block_size())
      granum::detail::fail_anywhere(
          "MemoryPool: %lu bytes are more than its largest block of %lu; give its constructor a larger one", bytes,
          max_block_size());
    const int shift = shift_for(bytes);
    const auto start = static_cast<int>(Kokkos::atomic_load(hint_for(shift)));
    // A search can miss a block that is freed in a superblock that it has passed. So a failure counts as an attempt
    // only if two searches in a row saw the same states, which their sums stand for.
    std::uint64_t last_sum = 0;
    for (int search = 0, spare = spare_searches; attempts > 0 || search == 0; ++search) {
      std::uint64_t sum = 0;
      if (void* const block = search_superblocks(start, shift, sum)) return block;
      if (sum == last_sum || spare-- <= 0) --attempts;
      last_sum = sum;
    }
    return nullptr;
  }

  KOKKOS_FUNCTION void deallocate(void* block, std::size_t /*bytes*/ = 0) const noexcept {
    if (block == nullptr) return;
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(bytes_.data());
    const std::size_t s = offset >> shape_.superblock_shift;
    const State state{offset < capacity() ? Kokkos::atomic_load(&states_(s)) : 0};
    const std::size_t number = (offset - (s << shape_.superblock_shift)) >> state.shift();
    const std::uint32_t bit = std::uint32_t{1} << number % 32;
    // The caller's writes to the block must be visible before another thread can allocate it.
    memory_fence();
    if (state.used() == 0 || offset % (std::size_t{1} << state.shift()) != 0 ||
        (Kokkos::atomic_fetch_and(&taken_(s, number / 32), ~bit) & bit) == 0)
      granum::detail::fail_anywhere(
          "MemoryPool: %p is not one of its blocks in use; pass what allocate returned, and deallocate it once", block);
    memory_fence();
    Kokkos::atomic_add(&states_(s), State::release());
  }

  // These two functions fence.
  void get_usage_statistics(usage_statistics& usage) const {
    usage = granum::detail::usage_of_pool(shape_, Kokkos::create_mirror_view_and_copy(HostSpace(), states_).data());
  }
  void print_state(std::ostream& out) const {
    granum::detail::print_pool(out, shape_, Kokkos::create_mirror_view_and_copy(HostSpace(), states_).data());
  }

  // All three results are 0 for an empty superblock.
  KOKKOS_FUNCTION void superblock_state(int s, int& block_size, int& blocks, int& used) const noexcept {
    const State state{Kokkos::atomic_load(&states_(s))};
    used = static_cast<int>(state.used());
    block_size = used != 0 ? 1 << state.shift() : 0;
    blocks = used != 0 ? static_cast<int>(shape_.blocks_of(state.shift())) : 0;
  }

 private:
  // A search makes three passes. The first accepts only superblocks with the wanted block size, the second also empty
  // ones, and the third also those with larger blocks.
  enum Fit { same_size, empty, larger };
  // The failed searches that need not count as attempts. With more, allocate is less likely to fail while other threads
  // free blocks, but slower when the pool really is exhausted.
  static constexpr int spare_searches = 16;

  KOKKOS_FUNCTION int shift_for(std::size_t bytes) const {
    return bytes <= min_block_size() ? shape_.min_shift : Kokkos::bit_width(bytes - 1);
  }

  // The superblock in which the last search for this block size succeeded.
  KOKKOS_FUNCTION std::uint64_t* hint_for(int shift) const { return &states_(shape_.superblocks + shift); }

  // Takes a block from the best superblock, beginning at `start`, or returns null. Adds the states it saw to `sum`.
  KOKKOS_FUNCTION void* search_superblocks(int start, int shift, std::uint64_t& sum) const {
    for (int fit = same_size; fit <= larger; ++fit) {
      for (int n = 0, s = start; n < shape_.superblocks; ++n, s = s + 1 < shape_.superblocks ? s + 1 : 0) {
        const State state{Kokkos::atomic_load(&states_(s))};
        sum += state.word;
        void* const block = take_from(s, state, shift, fit);
        if (block == nullptr) continue;
        if (s != start) Kokkos::atomic_store(hint_for(shift), s);
        return block;
      }
    }
    return nullptr;
  }

  KOKKOS_FUNCTION bool has_room(State state, int shift, int fit) const {
    return (state.shift() == shift || (fit == larger && state.shift() > shift)) &&
           state.used() < shape_.blocks_of(state.shift());
  }

  // Takes a block from superblock `s`, whose state was `seen`, or returns null.
  KOKKOS_FUNCTION void* take_from(int s, State seen, int shift, int fit) const {
    if (seen.used() == 0 && fit == same_size) return nullptr;
    while (seen.used() == 0) {
      const std::uint64_t found = Kokkos::atomic_compare_exchange(&states_(s), seen.word, State::first_use(shift));
      if (found == seen.word) return take_block(s, shift, 0);
      seen.word = found;
    }
    if (!has_room(seen, shift, fit)) return nullptr;
    // All of a GPU's threads can increment at once, whereas a compare-and-swap would succeed for one at a time.
    const State before{Kokkos::atomic_fetch_inc(&states_(s))};
    if (has_room(before, shift, fit)) return take_block(s, before.shift(), before.used());
    Kokkos::atomic_add(&states_(s), State::release());
    return nullptr;
  }

  // Finds a free bit in a superblock whose count the caller has incremented. `ticket` is the count before that. It sets
  // where the search begins, so that threads that arrive together try different bits.
  KOKKOS_FUNCTION void* take_block(int s, int shift, std::uint32_t ticket) const {
    const std::uint32_t blocks = shape_.blocks_of(shift);
    const std::uint32_t valid = blocks < 32 ? (std::uint32_t{1} << blocks) - 1 : ~std::uint32_t{0};
    const auto first_bit = static_cast<int>(ticket % 32);
    for (std::uint32_t w = ticket / 32;; w = (w + 1) & (shape_.words_of(shift) - 1)) {
      for (std::uint32_t free_bits = valid & ~Kokkos::atomic_load(&taken_(s, w)); free_bits != 0;) {
        const int bit = (Kokkos::countr_zero(Kokkos::rotr(free_bits, first_bit)) + first_bit) % 32;
        free_bits = valid & ~Kokkos::atomic_fetch_or(&taken_(s, w), std::uint32_t{1} << bit);
        if ((free_bits >> bit & 1) == 0) continue;
        memory_fence();
        return bytes_.data() + (static_cast<std::size_t>(s) << shape_.superblock_shift) +
               ((std::size_t{w} * 32 + bit) << shift);
      }
    }
  }

  granum::detail::PoolShape shape_;
  View<std::uint64_t*, PoolDevice> states_;               // the state of each superblock, then a hint for each shift
  View<std::uint32_t**, LayoutRight, PoolDevice> taken_;  // one bit for each block of each superblock
  View<char*, PoolDevice> bytes_;
};

}  // namespace Kokkos

// Pools of generator states, from which each running iteration borrows one.
#pragma once

#include <granum/backend/lock_step.hpp>
#include <granum/parallel/for.hpp>
#include <granum/random/engines.hpp>
#include <granum/random/rand.hpp>
#include <granum/view/view.hpp>

namespace granum::detail {

namespace adl_barrier {

// A copy of one state of a pool, with the slot to which free_state writes it back.
template <class Engine, class Device>
class PooledGenerator : public Draws<PooledGenerator<Engine, Device>> {
 public:
  using device_type = Device;

  KOKKOS_FUNCTION PooledGenerator(const Engine& engine, unsigned slot) : impl_engine(engine), impl_slot(slot) {}
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t impl_bits() { return impl_engine.next(); }

  Engine impl_engine;
  unsigned impl_slot;
};

}  // namespace adl_barrier

template <class Engine, class Pool>
struct SeedStates {
  KOKKOS_FUNCTION void operator()(int slot) const {
    // Slots beyond the requested count use streams far from those that the program may give to another pool.
    const std::uint64_t stream = slot < pool.get_num_states() ? first_stream + slot : ~(first_stream << 20 | slot);
    pool.free_state({Engine::seeded(seed, stream), static_cast<unsigned>(slot)});
  }

  Pool pool;
  std::uint64_t seed;
  std::uint64_t first_stream;
};

namespace adl_barrier {

// Holds one engine state in each slot. A host thread has a slot of its own. The threads of a GPU may share slots, so
// they lock one from get_state until free_state.
template <class Engine, class Generator, class Space>
class RandomPool {
 public:
  using execution_space = typename Space::execution_space;
  using device_type = typename Space::device_type;
  using generator_type = Generator;

  RandomPool() = default;
  RandomPool(std::uint64_t seed) : RandomPool(seed, default_count()) {}
  RandomPool(std::uint64_t seed, std::uint64_t count) : RandomPool(seed, 0, count) {}
  RandomPool(std::uint64_t seed, std::uint64_t first_stream, std::uint64_t count)
      : RandomPool(execution_space(), seed, first_stream, count) {}
  RandomPool(const execution_space& exec, std::uint64_t seed) : RandomPool(exec, seed, default_count()) {}
  RandomPool(const execution_space& exec, std::uint64_t seed, std::uint64_t count) : RandomPool(exec, seed, 0, count) {}
  RandomPool(const execution_space& exec, std::uint64_t seed, std::uint64_t first_stream, std::uint64_t count)
      : count_(static_cast<unsigned>(count)),
        slots_(threads_may_wait || count > default_count() ? count_ : default_count()) {
    if (count == 0 || count > Kokkos::finite_max_v<int>)
      raise("a random pool cannot have %zu states; ask for 1 to 2^31 - 1, or give only the seed", std::size_t{count});
    words_ = Words(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "Kokkos::Random::states"), slots_ * pitch);
    Kokkos::parallel_for("Kokkos::Random::seed", Kokkos::RangePolicy<execution_space>(exec, 0, slots_),
                         SeedStates<Engine, RandomPool>{*this, seed, first_stream});
    if constexpr (on_gpu) Kokkos::fence("Kokkos::Random: the pool is ready for any instance");
  }

  void init(std::uint64_t seed, std::uint64_t count) { *this = RandomPool(seed, count); }

  KOKKOS_FORCEINLINE_FUNCTION Generator get_state() const {
    unsigned thread = 0;
#ifdef GRANUM_HAS_GPU
    KOKKOS_IF_ON_DEVICE((thread = Gpu::hardware_thread();))
#endif
    if constexpr (!std::is_same_v<execution_space, Kokkos::Serial>) KOKKOS_IF_ON_HOST((thread = global_worker_rank();))
    return impl_acquire(thread);
  }

  // Returns the state in this slot, without locking it. The caller must make sure that no other thread uses it.
  KOKKOS_FUNCTION Generator get_state(int slot) const {
    if (static_cast<unsigned>(slot) >= count_)
      fail_anywhere("get_state(%d): the pool has %u states; give its constructor a larger number", slot, count_);
    return load(slot);
  }

  KOKKOS_FORCEINLINE_FUNCTION void free_state(const Generator& generator) const {
    const unsigned slot = generator.impl_slot;
    if constexpr (is_checked && on_gpu) checked::note_returned(&word(slot, 0));
    if constexpr (state_is_lock) {
      Kokkos::atomic_store(&word(slot, 0), generator.impl_engine.word[0]);
    } else {
      for (int w = 0; w < Engine::words; ++w) word(slot, w) = generator.impl_engine.word[w];
      Atomics::store_release(&word(slot, Engine::words), std::uint64_t{0});
    }
  }

  KOKKOS_FUNCTION int get_num_states() const { return static_cast<int>(count_); }

  // On a GPU, locks this slot or the next free one. On the host, reads this slot and never waits.
  KOKKOS_FORCEINLINE_FUNCTION Generator impl_acquire(unsigned slot) const {
    if (slot >= slots_) [[unlikely]] {
      if (!on_gpu || slots_ == 0)
        fail_anywhere(
            "get_state: thread %u uses a random pool of %u states; construct it with a seed, and with a "
            "state for each thread",
            slot, slots_);
      slot %= slots_;
    }
    if constexpr (on_gpu) {
      const Generator generator = lock_next_free(slot);
      if constexpr (is_checked) checked::note_taken(&word(generator.impl_slot, 0), false);
      return generator;
    } else {
      return load(slot);
    }
  }
  // Whether get_state gives the threads of a host kernel different states without a lock.
  static constexpr bool impl_has_state_per_thread =
      !execution_space::impl_on_gpu && !std::is_same_v<execution_space, Kokkos::Serial>;

 private:
  using Words = Kokkos::View<std::uint64_t*, device_type>;
  static constexpr bool on_gpu = execution_space::impl_on_gpu;
  // In lock step a lane could wait for ever, so there every thread has a slot to find.
  static constexpr bool threads_may_wait = on_gpu && !gpu_is_in_lock_step;
  // A state of one word is never 0, so exchanging it for 0 locks it and needs no fence. A longer state is followed by a
  // lock word.
  static constexpr bool state_is_lock = Engine::words == 1;
  static constexpr std::size_t slot_words = state_is_lock ? 1 : Engine::words + 1;
  // On the host a slot is padded to 16 words, so that two threads never share a pair of cache lines.
  static constexpr std::size_t pitch = on_gpu ? slot_words : (slot_words + 15) / 16 * 16;

  static unsigned default_count() { return execution_space::concurrency(); }

  // On a GPU the same word of neighbouring slots is adjacent in memory, so that accesses coalesce.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t& word(std::size_t slot, std::size_t w) const {
    return words_(on_gpu ? w * slots_ + slot : slot * pitch + w);
  }

  KOKKOS_FORCEINLINE_FUNCTION Generator lock_next_free(unsigned slot) const {
    for (;; slot = slot + 1 < slots_ ? slot + 1 : 0) {
      if constexpr (state_is_lock) {
        const std::uint64_t state = Kokkos::atomic_exchange(&word(slot, 0), std::uint64_t{0});
        if (state != 0) return {Engine{{state}}, slot};
      } else {
        std::uint64_t* const lock = &word(slot, Engine::words);
        if (Kokkos::atomic_exchange(lock, std::uint64_t{1}) == 0 && Atomics::load_acquire(lock) != 0) return load(slot);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Generator load(unsigned slot) const {
    Engine engine;
    for (int w = 0; w < Engine::words; ++w) engine.word[w] = word(slot, w);
    return {engine, slot};
  }

  Words words_;
  unsigned count_ = 0;  // the number of states that the program asked for
  unsigned slots_ = 0;  // more than `count_` if there are more threads than that, and they may not wait
};

}  // namespace adl_barrier

}  // namespace granum::detail

namespace Kokkos {

template <class Device>
struct Random_XorShift1024_Pool;

template <class Device>
struct Random_XorShift64 : granum::detail::PooledGenerator<granum::detail::XorShift64, Device> {
  using Random_XorShift64::PooledGenerator::PooledGenerator;
  KOKKOS_FUNCTION Random_XorShift64(std::uint64_t state, int slot = 0)
      : Random_XorShift64::PooledGenerator(granum::detail::XorShift64::from(state), slot) {}
};
template <class Device>
struct Random_XorShift1024 : granum::detail::PooledGenerator<granum::detail::XorShift1024, Device> {
  using pool_type = Random_XorShift1024_Pool<Device>;
  using Random_XorShift1024::PooledGenerator::PooledGenerator;
};
template <class Device>
struct Random_SFC64 : granum::detail::PooledGenerator<granum::detail::Sfc64, Device> {
  using Random_SFC64::PooledGenerator::PooledGenerator;
};

// States for xorshift64* generators. An iteration borrows one with get_state, and returns it with free_state.
template <class Device = DefaultExecutionSpace>
struct Random_XorShift64_Pool
    : granum::detail::RandomPool<granum::detail::XorShift64, Random_XorShift64<Device>, Device> {
  using Random_XorShift64_Pool::RandomPool::RandomPool;
};
// A pool of xorshift1024* generators, which have a longer period and a larger state.
template <class Device = DefaultExecutionSpace>
struct Random_XorShift1024_Pool
    : granum::detail::RandomPool<granum::detail::XorShift1024, Random_XorShift1024<Device>, Device> {
  using Random_XorShift1024_Pool::RandomPool::RandomPool;
};
// A pool of SFC64 generators.
template <class Device = DefaultExecutionSpace>
struct Random_SFC64_Pool : granum::detail::RandomPool<granum::detail::Sfc64, Random_SFC64<Device>, Device> {
  using Random_SFC64_Pool::RandomPool::RandomPool;
};

}  // namespace Kokkos

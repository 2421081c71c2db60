// What a GPU back end supplies. Each one checks itself against these concepts in its folder of src/, so programs never
// compile this header.
//
// A back end has a folder here, and cuda_hip holds what those two share.
// The headers beside this one choose among those folders:
//
//   compiler.hpp   the macros below, and `Intrinsics`
//   atomics.hpp    `Atomics`
//   spaces.hpp     `GpuSpaces`
//   gpu.hpp        `Gpu`, the primitives under the GPU engine
//   sort.hpp       `VendorSort`
//
// Its compiled half defines the functions of src/gpu/vendor.hpp (devices, memory, streams, events and the launch),
// make_graph of src/gpu/graph.hpp and, on real hardware, those of src/profile/gpu_clock.hpp.
//
// A device compiler reads each file once for the host and once for the GPU. Checked has none, so it uses the host's
// macros and atomics. The macros are:
//
//   GRANUM_HOST, GRANUM_DEVICE         say where a function can run
//   GRANUM_DEVICE_PASS                 is defined while the compiler makes GPU code
//   GRANUM_HAS_DEVICE_COMPILER         is defined in every file of a build that has one
//   GRANUM_NO_UNIQUE_ADDRESS           is that attribute, in builds where host and device agree on its effect
//   GRANUM_ALLOW_HOST_CALLS            stands before a portable template that host-only code may instantiate
//   GRANUM_IS_DEVICE_LAMBDA(Functor)   is true of a lambda whose parameters the host pass cannot see
//   GRANUM_BEGIN_LONG_DOUBLE, _END_    enclose code whose long doubles only the host uses
//   GRANUM_INDEPENDENT_ITERATIONS      lets the host compiler vectorize the next loop without proof
#pragma once

#include <concepts>
#include <cstdint>

#include <granum/backend/atomics.hpp>
#include <granum/backend/lock_step.hpp>
#include <granum/backend/sort.hpp>
#include <granum/runtime/gpu_plans.hpp>
#include <granum/space/spaces.hpp>

namespace granum::detail::interface {

// Stand-ins for the arguments of a back end's templates.
struct SomeTraits {
  using Counter = int;
  static constexpr int rank = 1;
  static constexpr bool first_fastest = true;
};
struct SomeFunctor {};
struct SomeDriver {
  GRANUM_DEVICE void operator()(const SomeFunctor&) const {}
};

// The space classes. They get most members from the bases in space/space_bases.hpp.
template <class S>
concept Spaces = Kokkos::ExecutionSpace<typename S::Execution> && S::Execution::impl_on_gpu &&
                 S::Execution::memory_space::impl_kind == MemoryKind::device &&
                 S::Managed::impl_kind == MemoryKind::managed && S::Pinned::impl_kind == MemoryKind::pinned;

// A grid is a row of blocks, and a block has threads_y() rows of threads_x() threads. Warps are filled x first.
template <class G>
concept ThreadIndices = requires {
  { G::thread_x() } -> std::same_as<unsigned>;
  { G::thread_y() } -> std::same_as<unsigned>;
  { G::threads_x() } -> std::same_as<unsigned>;
  { G::threads_y() } -> std::same_as<unsigned>;
  // The same as thread_y and threads_y, for values that the program gets to see.
  { G::team_rank() } -> std::same_as<unsigned>;
  { G::team_size() } -> std::same_as<unsigned>;
  { G::block_index() } -> std::same_as<unsigned>;
  { G::block_count() } -> std::same_as<unsigned>;
  // A number that threads running at the same time rarely share.
  { G::hardware_thread() } -> std::same_as<unsigned>;
};

// A mask has one bit for each lane of a warp. Every lane in the mask makes the call.
template <class G>
concept WarpOperations = requires(typename G::LaneMask mask, std::uint32_t (&words)[2], unsigned source, bool vote) {
  requires 8 * sizeof(mask) == G::warp_width;
  G::sync_lanes(mask);
  // Says that lanes which have run the same code so far are still in step. Real hardware needs no instruction for it.
  G::expect_converged(mask);
  // Replaces `words`, an array of any length, by those of lane `source`, which is taken modulo the warp width.
  G::shuffle_words(mask, words, source);
  { G::ballot(mask, vote) } -> std::same_as<typename G::LaneMask>;
  // The number of the highest bit that is set. There must be one.
  { G::highest_bit(mask) } -> std::same_as<unsigned>;
};

template <class G>
concept BlockOperations = requires(bool vote) {
  G::sync_block();
  // A barrier that tells every thread whether any of them passed true.
  { G::sync_block_any(vote) } -> std::same_as<bool>;
  // The shared memory that the launch asked for.
  { G::shared_memory() } -> std::same_as<char*>;
  // Further shared memory of exchange_words words, through which the collectives pass values between warps.
  { G::exchange_area() } -> std::same_as<std::uint32_t*>;
  requires G::exchange_words >= 1024 / G::warp_width;
};

// How running blocks talk to each other.
template <class G>
concept GridOperations = requires(std::uint32_t* counter, unsigned total, std::uint64_t* word) {
  // Makes the calling thread's earlier writes visible to the whole device before its later ones.
  G::fence_device();
  // Returns the count so far. After `total` calls the counter is back at zero, ready for the next launch.
  { G::increment_wrapping(counter, total) } -> std::same_as<unsigned>;
  // Other blocks see these accesses whole while the kernel runs. They order nothing else.
  { G::load_relaxed(word) } -> std::same_as<std::uint64_t>;
  G::store_relaxed(word, *word);
};

// The drivers mark where the program's own iterations and teams begin and end. Only Checked acts on these.
template <class G>
concept IterationMarks = requires(std::int64_t index, const int* cell, const gpu::Axis* axes, gpu::TeamPlan plan) {
  G::begin_iteration(index);
  G::template begin_cell<SomeTraits>(cell, axes);
  G::begin_team(plan, 0U);
  G::end_team();
  G::end_iterations();
};

template <class G>
concept KernelEntries = requires {
  // The most bytes that a driver and its functor may take together as a kernel's arguments.
  { G::max_argument_bytes } -> std::convertible_to<std::size_t>;
  // Identifies to vendor::launch the kernel that calls driver(functor). The numbers are launch bounds, or 0 for none.
  // The launch is given the addresses of the driver and the functor, and copies both before it returns.
  { G::template kernel_entry<SomeDriver, SomeFunctor, 0, 0>() } -> std::same_as<const void*>;
};

// Only a back end whose warps run in lock step supplies these. They take the lanes that are here together.
template <class G>
concept ActiveLanes = requires(bool vote, const void* key) {
  { G::active_ballot(vote) } -> std::same_as<typename G::LaneMask>;
  // The lanes that pass the same key as the caller.
  { G::active_match(key) } -> std::same_as<typename G::LaneMask>;
  { G::lane() } -> std::same_as<unsigned>;
};

template <class G>
concept Primitives = ThreadIndices<G> && WarpOperations<G> && BlockOperations<G> && GridOperations<G> &&
                     IterationMarks<G> && KernelEntries<G> && (!gpu_is_in_lock_step || ActiveLanes<G>);

// These are relaxed unless their name says otherwise. On a GPU their scope is the device.
template <class A>
concept AtomicInstructions = requires(unsigned* word, unsigned value, unsigned (&action)()) {
  // For words of up to 8 bytes.
  { A::load(word) } -> std::same_as<unsigned>;
  A::store(word, value);
  // For words of 4 and 8 bytes.
  { A::load_acquire(word) } -> std::same_as<unsigned>;
  A::store_release(word, value);
  { A::exchange(word, value) } -> std::same_as<unsigned>;
  // The value that a loop of swaps starts from. That of a WideWord may be torn.
  { A::load_for_swap(word) } -> std::same_as<unsigned>;
  // Returns what it found. It takes every Word up to 8 bytes, and a WideWord too if has_wide_word.
  { A::compare_and_swap(word, value, value) } -> std::same_as<unsigned>;
  { A::has_wide_word } -> std::convertible_to<bool>;
  // A read-modify-write in one instruction, for the operations and types that have one.
  requires A::template has_instruction<AtomicOp::add, unsigned>;
  { A::template fetch_and_apply<AtomicOp::add>(word, value) } -> std::same_as<unsigned>;
  // Returns action(), run under the lock of an address.
  { A::with_lock(word, action) } -> std::same_as<unsigned>;
  A::full_fence();
  A::acquire_release_fence();
};

// A stable sort of `count` keys and their payload, ordered on the instance. Other keys get our merge sort.
template <class V, class Exec>
concept Sort = !V::template takes<int> || requires(const Exec& exec, int* keys, float* payload, std::size_t count) {
  V::radix_sort(exec, keys, payload, count);
};

template <class S, class G, class A, class V>
concept GpuBackEnd = Spaces<S> && Primitives<G> && AtomicInstructions<A> && Sort<V, typename S::Execution>;

// What a back end with a device compiler supplies as well. Only code under GRANUM_DEVICE_PASS uses these.
template <class I, class G>
concept DevicePass =
    requires(const void* address, std::uint64_t word, std::uint32_t* narrow, std::uint16_t half, float x) {
      // These end the kernel, the second with a message.
      I::trap();
      I::abort("");
      { I::clock_ticks() } -> std::same_as<std::uint64_t>;
      { I::popcount(word) } -> std::same_as<int>;
      { I::bit_width(word) } -> std::same_as<int>;
      // These convert IEEE binary16, rounding to nearest.
      { I::half_to_float(half) } -> std::same_as<float>;
      { I::float_to_half(x) } -> std::same_as<std::uint16_t>;
      { I::is_in_shared_memory(address) } -> std::same_as<bool>;
      // Whether other blocks can reach the address, as they cannot reach shared memory or a thread's stack.
      { G::is_global(address) } -> std::same_as<bool>;
      // The thread's place in its warp, whatever the block's shape.
      { G::lane() } -> std::same_as<unsigned>;
      // Whether all lanes of the warp happen to be at this instruction together.
      { G::is_warp_converged() } -> std::same_as<bool>;
      { G::load_relaxed(narrow) } -> std::same_as<std::uint32_t>;
      // Loads two words at a multiple of 16 bytes in one request.
      G::load_relaxed_pair(address, word, word);
    };

}  // namespace granum::detail::interface

// Carries out copies and fills on a GPU, as copy/gpu_plan.hpp chooses: the kernels that move words, and their launches.
#include <cstring>

#include <granum/engine/gpu/strided_copy.hpp>

#include "checked/checked.hpp"
#include "copy/gpu_plan.hpp"
#include "gpu/copy.hpp"

namespace granum::detail::gpu {
namespace {

struct alignas(16) Word16 {
  std::uint64_t half[2];
};

// Calls `visit` with a value of the type that has the size of the plan's words.
template <class Visit>
void with_word_type(const CopyPlan& plan, const Visit& visit) {
  switch (plan.to.element_bytes) {
    case 1:
      return visit(std::uint8_t());
    case 2:
      return visit(std::uint16_t());
    case 4:
      return visit(std::uint32_t());
    case 8:
      return visit(std::uint64_t());
    default:
      return visit(Word16());
  }
}

template <class Word>
struct CopyWords {
  GRANUM_DEVICE void operator()(const FlatCopyPlan& plan) const {
    // All loads come first, so that they are in flight together.
    Word words[strided_copy_items];
    char* targets[strided_copy_items];
    GRANUM_UNROLL
    for (unsigned item = 0; item < strided_copy_items; ++item) {
      const FlatCopyPlan::Pair pair = plan.at(strided_copy_element(item));
      targets[item] = pair.to;
      if (strided_copy_element(item) < plan.size) words[item] = *reinterpret_cast<const Word*>(pair.from);
    }
    GRANUM_UNROLL
    for (unsigned item = 0; item < strided_copy_items; ++item)
      if (strided_copy_element(item) < plan.size) *reinterpret_cast<Word*>(targets[item]) = words[item];
  }
};

template <class Word>
struct FillWords {
  GRANUM_DEVICE void operator()(const FlatCopyPlan& plan) const {
    for (unsigned item = 0; item < strided_copy_items && strided_copy_element(item) < plan.size; ++item)
      *reinterpret_cast<Word*>(plan.at(strided_copy_element(item)).to) = word;
  }

  Word word;
};

// The driver of a transposing copy. A block reads its tile along y, where the source is fastest, and writes it along x,
// where the destination is. So adjacent threads access adjacent words of global memory in both steps.
template <class Word>
class TransposeWords {
 public:
  explicit TransposeWords(const TransposePlan& plan) : x_(plan.x), y_(plan.y), pitch_(plan.pitch) {}

  GRANUM_DEVICE void operator()(const FlatCopyPlan& corners) const {
    const Tile tile = find_tile(corners);
    Word* const shared = reinterpret_cast<Word*>(Gpu::shared_memory());
    load_tile(tile, shared);
    Gpu::sync_block();
    store_tile(tile, shared);
  }

 private:
  static constexpr unsigned items = transpose_items(sizeof(Word));

  // A TransposePlan::Axis, in the types that a GPU computes with quickly.
  struct Axis {
    explicit Axis(const TransposePlan::Axis& axis)
        : side(axis.side), extent(axis.extent), to_stride(axis.to_stride), from_stride(axis.from_stride) {}

    Divisor side;
    std::uint32_t extent;
    std::size_t to_stride;
    std::size_t from_stride;
  };

  struct Tile {
    FlatCopyPlan::Pair corner;
    // The words from the corner to the end of each axis. At the far edges, these are fewer than a side.
    std::uint32_t x_left;
    std::uint32_t y_left;
  };

  // The place in a tile of one of a thread's words. It is not `inside` if the tile has no such word.
  struct Position {
    std::uint32_t x;
    std::uint32_t y;
    bool inside;
  };

  GRANUM_DEVICE Tile find_tile(const FlatCopyPlan& corners) const {
    const FlatCopyPlan::Pair corner = corners.at(Gpu::block_index());
    std::uint32_t rest = Gpu::block_index();
    const std::uint32_t x_left = x_.extent - corners.extent[0].split(rest) * x_.side.value();
    const std::uint32_t y_left = y_.extent - corners.extent[1].split(rest) * y_.side.value();
    return {corner, x_left, y_left};
  }

  GRANUM_DEVICE Position in_source_order(const Tile& tile, unsigned item) const {
    std::uint32_t x = Gpu::thread_x() + item * transpose_threads;
    const std::uint32_t y = y_.side.split(x);
    return {x, y, x < x_.side.value() && x < tile.x_left && y < tile.y_left};
  }

  GRANUM_DEVICE Position in_destination_order(const Tile& tile, unsigned item) const {
    std::uint32_t y = Gpu::thread_x() + item * transpose_threads;
    const std::uint32_t x = x_.side.split(y);
    return {x, y, y < y_.side.value() && x < tile.x_left && y < tile.y_left};
  }

  // Copies the tile from the source to shared memory. All loads come first, so that they are in flight together.
  GRANUM_DEVICE void load_tile(const Tile& tile, Word* shared) const {
    Word words[items];
    GRANUM_UNROLL
    for (unsigned item = 0; item < items; ++item)
      if (const Position at = in_source_order(tile, item); at.inside)
        words[item] = *reinterpret_cast<const Word*>(tile.corner.from + at.x * x_.from_stride + at.y * y_.from_stride);
    GRANUM_UNROLL
    for (unsigned item = 0; item < items; ++item)
      if (const Position at = in_source_order(tile, item); at.inside) shared[at.x * pitch_ + at.y] = words[item];
  }

  // Copies the tile from shared memory to the destination.
  GRANUM_DEVICE void store_tile(const Tile& tile, const Word* shared) const {
    GRANUM_UNROLL
    for (unsigned item = 0; item < items; ++item)
      if (const Position at = in_destination_order(tile, item); at.inside)
        *reinterpret_cast<Word*>(tile.corner.to + at.x * x_.to_stride + at.y * y_.to_stride) =
            shared[at.x * pitch_ + at.y];
  }

  Axis x_;
  Axis y_;
  std::uint32_t pitch_;
};

// The blocks that must fit on a multiprocessor at once. More hide the barrier better, but leave each fewer registers.
constexpr unsigned transpose_resident_blocks = 3;

template <class Word>
using TransposeKernel = Kernel<TransposeWords<Word>, FlatCopyPlan, transpose_threads, transpose_resident_blocks>;

template <class Word>
void launch_transpose(InstanceHandle handle, const TransposePlan& plan) {
  const FlatCopyPlan corners(plan.corners);
  Launch launch({handle, "Kokkos::deep_copy"}, TransposeKernel<Word>::entry());
  launch.plan(corners.size, transpose_threads, plan.shared_bytes);
  TransposeKernel<Word>::run(launch, TransposeWords<Word>(plan), corners);
}

void launch_word_copy(InstanceHandle handle, const CopyPlan& words) {
  with_word_type(words, [&]<class Word>(Word) {
    if (is_worth_transposing(words))
      launch_transpose<Word>(handle, plan_transpose(words, warp_width));
    else
      launch_strided_copy(handle, words, CopyWords<Word>());
  });
}

// A fill whose value does not fit a word, or needs an action, is a copy from one element in the instance's workspace.
void fill_from_workspace(InstanceHandle handle, Instance& instance, CopyPlan plan, ElementAction::GpuLaunch action) {
  const std::lock_guard lock(instance.mutex);
  const void* const value = instance.workspace().upload(plan.from.data, plan.from.element_bytes, "Kokkos::deep_copy");
  instance.finish_with_pageable("Kokkos::deep_copy");
  plan.from.data = static_cast<char*>(const_cast<void*>(value));
  copy(handle, plan, action);
}

template <class... Word>
void load_kernels_of(Device& device) {
  for (const void* kernel : {Kernel<CopyWords<Word>, FlatCopyPlan>::entry()...,
                             Kernel<FillWords<Word>, FlatCopyPlan>::entry()..., TransposeKernel<Word>::entry()...})
    device.load(kernel, "Kokkos::deep_copy");
}

}  // namespace

FlatCopyPlan::FlatCopyPlan(const CopyPlan& plan) : rank(plan.rank), size(plan.size()), to(plan.to), from(plan.from) {
  for (int axis = 0; axis < rank; ++axis) extent[axis] = Divisor(plan.extent[axis]);
}

void copy(InstanceHandle handle, const CopyPlan& plan, ElementAction::GpuLaunch action) {
  const Instance& instance = instance_of({handle, "Kokkos::deep_copy"});
  const GpuCopyMethod method = choose_gpu_method(plan, action != nullptr);
  if (method == GpuCopyMethod::memcpy) {
    const OnDevice scope(instance.device);
    return vendor::copy(instance.stream, plan.to.data, plan.from.data, destination_bytes(plan));
  }
  const checked::CopyScope scope(plan, action != nullptr, instance.stream);
  if (method == GpuCopyMethod::elements)
    split(plan, most_elements_per_launch, [&](const CopyPlan& part) { action(handle, part); });
  else
    split(in_words(plan), most_elements_per_launch, [&](const CopyPlan& part) { launch_word_copy(handle, part); });
}

void fill(InstanceHandle handle, const CopyPlan& plan, ElementAction::GpuLaunch action) {
  Instance& instance = instance_of({handle, "Kokkos::deep_copy"});
  const OnDevice scope(instance.device);
  WordFill words;
  if (action != nullptr || !as_word_fill(plan, words)) return fill_from_workspace(handle, instance, plan, action);
  if (is_memset(words))
    return vendor::set(instance.stream, words.plan.to.data, words.word[0], destination_bytes(words.plan));
  words.plan.from.data = nullptr;  // The kernel gets the word as an argument, and reads no memory.
  const checked::CopyScope filling(words.plan, false, instance.stream);
  with_word_type(words.plan, [&]<class Word>(Word word) {
    std::memcpy(&word, words.word, sizeof word);
    split(words.plan, most_elements_per_launch,
          [&](const CopyPlan& part) { launch_strided_copy(handle, part, FillWords<Word>{word}); });
  });
}

void load_copy_kernels(Device& device) {
  load_kernels_of<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, Word16>(device);
}

}  // namespace granum::detail::gpu

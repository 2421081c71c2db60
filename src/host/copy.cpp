// Carries out copies and fills on the host, row by row, as copy/host_plan.hpp chooses.
#include "host/copy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <granum/runtime/contiguous_copy.hpp>

#include "checked/checked.hpp"
#include "copy/host_plan.hpp"
#include "host/helpers.hpp"
#include "host/work_partition.hpp"
#include "host/workers.hpp"
#include "memory/blocks.hpp"

namespace granum::detail::host {
namespace {

template <std::size_t Bytes>
struct Word {
  char byte[Bytes];
};

// Copies one row of words. A `from_stride` of zero makes it a fill.
template <std::size_t Bytes>
void copy_words(char* to, std::size_t to_stride, const char* from, std::size_t from_stride, std::size_t n) {
  if (to_stride == Bytes && from_stride == Bytes) {
    copy_contiguous(to, from, n * Bytes);
  } else if (to_stride == Bytes && from_stride == 0) {
    char word[Bytes];
    std::memcpy(word, from, Bytes);
    // The fast fill repeats eight bytes, so it can take a wider word only if its halves are equal.
    if constexpr (Bytes > 8) {
      if (std::memcmp(word, word + 8, 8) == 0) return copy_words<8>(to, 8, from, 0, 2 * n);
    }
    fill_contiguous(reinterpret_cast<Word<Bytes>*>(to), std::bit_cast<Word<Bytes>>(word), n);
  } else {
    for (std::size_t i = 0; i < n; ++i) std::memmove(to + i * to_stride, from + i * from_stride, Bytes);
  }
}

#ifdef __SSE2__
// Copies a row of words to a contiguous destination. Whole lines are written with streaming stores, which bypass the
// caches and so save reading the lines first.
template <std::size_t Bytes>
void stream_words(char* to, std::size_t, const char* from, std::size_t from_stride, std::size_t n) {
  const std::size_t head = std::min(n, -reinterpret_cast<std::uintptr_t>(to) % line_bytes / Bytes);
  const std::size_t body_end = n - (n - head) % (line_bytes / Bytes);
  copy_words<Bytes>(to, Bytes, from, from_stride, head);
  for (std::size_t i = head; i < body_end; i += sizeof(__m128i) / Bytes) {
    Word<Bytes> words[sizeof(__m128i) / Bytes];
    for (std::size_t k = 0; k < std::size(words); ++k) std::memcpy(words + k, from + (i + k) * from_stride, Bytes);
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + i * Bytes), std::bit_cast<__m128i>(words));
  }
  copy_words<Bytes>(to + body_end * Bytes, Bytes, from + body_end * from_stride, from_stride, n - body_end);
}

// Copies contiguous bytes with streaming stores.
void stream_contiguous(char* to, const char* from, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  // An Intel core prefetches only a little of each page, so it is faster when it copies several pages side by side.
  // Doing the same would halve the speed of an AMD core.
  const std::size_t round = __builtin_cpu_is("intel") ? 4 * page : page;
  constexpr std::size_t step = 2 * line_bytes;
  std::size_t done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line_bytes);
  copy_contiguous(to, from, done);
  for (; bytes - done >= round; done += round)
    for (std::size_t in_page = 0; in_page < page; in_page += step)
      for (std::size_t at = done + in_page; at < done + round; at += page)
        for (std::size_t k = 0; k < step; k += sizeof(__m128i))
          _mm_stream_si128(reinterpret_cast<__m128i*>(to + at + k),
                           _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at + k)));
  copy_contiguous(to + done, from + done, bytes - done);
}

// Orders the streaming stores before whatever the thread writes next.
void finish_streaming() { _mm_sfence(); }
#else
constexpr auto stream_contiguous = copy_contiguous;
template <std::size_t Bytes>
constexpr auto stream_words = copy_words<Bytes>;
void finish_streaming() {}
#endif

ElementAction::HostRow streaming_row(const CopyPlan& plan) {
  static constexpr ElementAction::HostRow rows[] = {stream_words<1>, stream_words<2>, stream_words<4>, stream_words<8>,
                                                    stream_words<16>};
  return rows[std::countr_zero(plan.to.element_bytes)];
}

ElementAction::HostRow word_row(const CopyPlan& plan) {
  static constexpr ElementAction::HostRow rows[] = {copy_words<1>, copy_words<2>, copy_words<4>, copy_words<8>,
                                                    copy_words<16>};
  return rows[std::countr_zero(plan.to.element_bytes)];
}

// Copies one tile, through `buffer` if the tiling has one.
void copy_tile(const HostTiling& tiling, const HostTiling::Tile& tile, ElementAction::HostRow row, char* buffer) {
  struct Axis {
    std::size_t length;
    std::size_t to_stride;
    std::size_t from_stride;
  };
  const CopyPlan& plan = tiling.plan;
  Axis x{tile.length[tiling.x], plan.to.stride[tiling.x], plan.from.stride[tiling.x]};
  Axis y{tile.length[tiling.y], plan.to.stride[tiling.y], plan.from.stride[tiling.y]};
  const char* from = tile.from;

  if (buffer != nullptr) {
    for (std::size_t i = 0; i < x.length; ++i)
      row(buffer + i * tiling.buffer_pitch, plan.from.element_bytes, from + i * x.from_stride, y.from_stride, y.length);
    from = buffer;
    x.from_stride = tiling.buffer_pitch;
    y.from_stride = plan.from.element_bytes;
    if (tiling.streams && x.length >= shortest_copied_row) row = streaming_row(plan);
  }

  // Rows run along x, where the destination is fastest, unless they would be too short.
  if (x.length < shortest_copied_row && x.length < y.length) std::swap(x, y);
  for (std::size_t i = 0; i < y.length; ++i)
    row(tile.to + i * y.to_stride, x.to_stride, from + i * y.from_stride, x.from_stride, x.length);
}

void copy_tiles(const HostTiling& tiling, std::size_t begin, std::size_t end, ElementAction::HostRow row) {
  const std::size_t buffer_bytes = tiling.side[tiling.x] * tiling.buffer_pitch;
  const Buffer buffer = buffer_bytes != 0 ? Buffer({}, buffer_bytes, "Kokkos::deep_copy") : Buffer();
  for (std::size_t index = begin; index < end; ++index) copy_tile(tiling, tiling.tile(index), row, buffer.data());
  if (tiling.streams) finish_streaming();
}

Workers workers_for_copy(const CopyOptions& options) {
  return Workers({options.instance, "Kokkos::deep_copy"}, options.use_workers == UseWorkers::always);
}

void copy_tiles_in_parallel(const CopyOptions& options, const CopyPlan& plan, ElementAction::HostRow row,
                            bool of_words) {
  Workers workers = workers_for_copy(options);
  const HostTiling tiling = plan_host_tiles(plan, workers.count(), of_words);
  const WorkPartition partition(tiling.count, workers.count());
  workers.run([=](int rank) {
    if (static_cast<std::uint64_t>(rank) < partition.count())
      copy_tiles(tiling, partition.begin(rank), partition.end(rank), row);
  });
}

void stream_in_parallel(const CopyOptions& options, const CopyPlan& plan) {
  Workers workers = workers_for_copy(options);
  const std::size_t word_bytes = plan.to.element_bytes;
  const WorkPartition partition(plan.extent[0], workers.count(), {.chunk = line_bytes});
  workers.run([&](int rank) {
    char* const to = plan.to.data + partition.begin(rank) * word_bytes;
    const char* const from = plan.from.data + partition.begin(rank) * plan.from.stride[0];
    const std::size_t count = partition.end(rank) - partition.begin(rank);
    if (is_contiguous(plan))
      stream_contiguous(to, from, count * word_bytes);
    else if (count > 0)
      streaming_row(plan)(to, word_bytes, from, plan.from.stride[0], count);
    finish_streaming();
  });
}

void copy_with_helpers(Helpers& helpers, const CopyPlan& plan, bool streams) {
  const std::size_t bytes = destination_bytes(plan);
  helpers.share(divide_up(bytes, helped_piece_bytes), [&](unsigned piece) {
    const std::size_t at = piece * helped_piece_bytes;
    const std::size_t count = std::min(helped_piece_bytes, bytes - at);
    if (!streams) return copy_contiguous(plan.to.data + at, plan.from.data + at, count);
    stream_contiguous(plan.to.data + at, plan.from.data + at, count);
    finish_streaming();
  });
}

// With no `action`, the plan is in words.
void run_copy_plan(const CopyOptions& options, const CopyPlan& plan, ElementAction::HostRow action) {
  const bool of_words = action == nullptr;
  const ElementAction::HostRow row = of_words ? word_row(plan) : action;
  // Checked's CopyScope covers only the calling thread.
  const bool may_use_workers = !is_checked && options.use_workers != UseWorkers::never && !in_host_kernel();
  const HostCopyMethod method = choose_host_method(plan, {of_words, may_use_workers, options.bypasses_caches});
  if (options.helpers != nullptr && of_words && is_contiguous(plan) && method != HostCopyMethod::one_row &&
      !options.helpers->are_resting())
    return copy_with_helpers(*options.helpers, plan, method == HostCopyMethod::parallel_stream);
  switch (method) {
    case HostCopyMethod::one_row:
      return row(plan.to.data, plan.to.stride[0], plan.from.data, plan.from.stride[0], plan.extent[0]);
    case HostCopyMethod::serial_tiles: {
      const HostTiling tiling = plan_host_tiles(plan, 1, of_words);
      return copy_tiles(tiling, 0, tiling.count, row);
    }
    case HostCopyMethod::parallel_tiles:
      return copy_tiles_in_parallel(options, plan, row, of_words);
    case HostCopyMethod::parallel_stream:
      return stream_in_parallel(options, plan);
  }
}

}  // namespace

void copy(CopyOptions options, const CopyPlan& plan, ElementAction::HostRow action) {
  const checked::CopyScope scope(plan, action != nullptr);
  run_copy_plan(options, action != nullptr ? plan : in_words(plan), action);
}

void fill(CopyOptions options, const CopyPlan& plan, ElementAction::HostRow action) {
  const checked::CopyScope scope(plan, action != nullptr);
  WordFill words;
  if (action == nullptr && as_word_fill(plan, words)) return run_copy_plan(options, words.plan, nullptr);
  copy(options, plan, action);
}

}  // namespace granum::detail::host

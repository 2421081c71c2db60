// Copies and fills by the host: a walk is cut into tiles, and each tile into rows.
#include "host/copy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "host/pieces.hpp"
#include "host/workers.hpp"
#include "walk.hpp"

namespace granum::detail::host {
namespace {

// Below this, waking the workers costs more than they save.
constexpr std::size_t smallest_shared_bytes = std::size_t{128} << 10;
// A transposed tile stays in the first cache levels, and still reads and writes several whole lines in a row.
constexpr std::size_t tile_side = 64;
// A row shorter than this costs more to start than to copy.
constexpr std::size_t shortest_row = 8;

template <std::size_t Bytes>
void copy_words(char* to, std::size_t to_stride, const char* from, std::size_t from_stride, std::size_t n) {
  if (to_stride == Bytes && from_stride == Bytes) {
    std::memmove(to, from, n * Bytes);
  } else if (to_stride == Bytes && from_stride == 0) {
    char word[Bytes];
    std::memcpy(word, from, Bytes);
    if (std::memcmp(word, word + 1, Bytes - 1) == 0)
      std::memset(to, word[0], n * Bytes);
    else
      for (std::size_t i = 0; i < n; ++i) std::memcpy(to + i * Bytes, word, Bytes);
  } else {
    for (std::size_t i = 0; i < n; ++i) std::memmove(to + i * to_stride, from + i * from_stride, Bytes);
  }
}

ElementAction::HostRow word_row(const Walk& walk) {
  static constexpr ElementAction::HostRow rows[] = {copy_words<1>, copy_words<2>, copy_words<4>, copy_words<8>, copy_words<16>};
  return rows[std::countr_zero(walk.to.element_bytes)];
}

// Tiles span axis 0 and one other: the source's fastest in a transpose, or else the next.
class Tiling {
 public:
  Tiling(Walk walk, std::size_t workers) : walk_(walk) {
    if (walk_.rank == 1) walk_.extent[walk_.rank++] = 1;
    const int source_axis = fastest_in_source(walk);
    other_ = std::max(source_axis, 1);
    constexpr std::size_t area = tile_side * tile_side;
    const std::size_t longest = source_axis != 0 ? area / std::min(walk_.extent[other_], tile_side) : divide_up(walk.size(), workers);
    std::fill_n(side_, walk_.rank, 1);
    side_[0] = std::min(walk_.extent[0], longest);
    side_[other_] = std::clamp<std::size_t>(area / side_[0], 1, walk_.extent[other_]);
    for (int axis = 0; axis < walk_.rank; ++axis) count_ *= tiles_[axis] = divide_up(walk_.extent[axis], side_[axis]);
  }

  std::size_t count() const { return count_; }

  void visit(std::size_t tile, ElementAction::HostRow row) const {
    char* to = walk_.to.data;
    const char* from = walk_.from.data;
    std::size_t length[Walk::max_rank] = {};
    for (int axis = 0; axis < walk_.rank; ++axis) {
      const std::size_t first = tile % tiles_[axis] * side_[axis];
      tile /= tiles_[axis];
      length[axis] = std::min(side_[axis], walk_.extent[axis] - first);
      to += first * walk_.to.stride[axis];
      from += first * walk_.from.stride[axis];
    }
    const int along = length[0] < shortest_row && length[0] < length[other_] ? other_ : 0;
    const int across = other_ - along;
    for (std::size_t i = 0; i < length[across]; ++i)
      row(to + i * walk_.to.stride[across], walk_.to.stride[along], from + i * walk_.from.stride[across], walk_.from.stride[along], length[along]);
  }

 private:
  Walk walk_;
  int other_;
  std::size_t side_[Walk::max_rank] = {};
  std::size_t tiles_[Walk::max_rank] = {};
  std::size_t count_ = 1;
};

void run(Share share, const Walk& walk, ElementAction::HostRow row) {
  if (share.helpers == Helpers::none || walk.size() * walk.to.element_bytes < smallest_shared_bytes) {
    if (walk.rank == 1) return row(walk.to.data, walk.to.stride[0], walk.from.data, walk.from.stride[0], walk.extent[0]);
    const Tiling tiling(walk, 1);
    for (std::size_t tile = 0; tile < tiling.count(); ++tile) tiling.visit(tile, row);
    return;
  }
  Workers workers({share.executor, "Kokkos::deep_copy"}, share.helpers == Helpers::all);
  const Tiling tiling(walk, workers.count());
  const Pieces pieces(tiling.count(), workers.count());
  workers.run([&](int rank) {
    if (static_cast<std::uint64_t>(rank) >= pieces.count()) return;
    for (std::size_t tile = pieces.begin(rank); tile < pieces.end(rank); ++tile) tiling.visit(tile, row);
  });
}

}  // namespace

void copy(Share share, const Walk& walk, ElementAction::HostRow row) {
  if (row != nullptr) return run(share, walk, row);
  const Walk words = in_words(walk);
  run(share, words, word_row(words));
}

void fill(Share share, const Walk& walk, ElementAction::HostRow row) {
  WordFill words;
  if (row == nullptr && as_word_fill(walk, words)) return run(share, words.walk, word_row(words.walk));
  copy(share, walk, row);
}

}  // namespace granum::detail::host

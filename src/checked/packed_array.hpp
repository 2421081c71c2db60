// A compressed array. It is small where neighbouring items are alike, as the stamps of neighbouring iterations are.
#pragma once

#include <cstddef>
#include <cstdint>

namespace granum::detail::checked {

// Items of up to three words, all zero at first. They are kept in pages, in which each word of an item takes only the
// bits that differ within its page. An access opens its page: it unpacks it into a frame of a pool that all arrays
// share, and packs the page that has been there longest.
//
// The caller must hold the streams' lock. A reference to an item is valid only until the next access to any such array.
class PackedWords {
 public:
  static constexpr std::size_t page_items = 64;
  static constexpr int most_words = 3;

  // False if there is no room.
  bool allocate(std::size_t items, int words);
  bool is_allocated() const { return pages_ != nullptr; }
  // Makes the first `items` zero again.
  void clear(std::size_t items);
  void free();

  // Whether the item's page has never been opened, so that it is zero.
  bool is_untouched(std::size_t item) const { return pages_[item / page_items] == nullptr; }

 protected:
  [[gnu::always_inline]] std::uint64_t* page_of(std::size_t item) {
    Page& page = pages_[item / page_items];
    if (!is_open(page)) [[unlikely]]
      open(page);
    return page;
  }

 private:
  using Page = std::uint64_t*;  // null, unpacked in the pool, or packed on the heap

  [[gnu::always_inline]] static bool is_open(const std::uint64_t* page) {
    return reinterpret_cast<std::uintptr_t>(page) - reinterpret_cast<std::uintptr_t>(pool) < sizeof pool;
  }
  void open(Page& page);

  // A larger pool repacks less often. This holds all that a block, or a kernel on a million cells, revisits.
  static constexpr std::size_t pool_frames = 1 << 14;
  [[gnu::visibility("hidden")]] static std::uint64_t pool[pool_frames][page_items * most_words];
  struct FrameOwner;
  static FrameOwner owners[pool_frames];

  Page* pages_ = nullptr;
  std::size_t items_ = 0;
  int words_ = 0;
};

template <class T>
struct PackedArray : PackedWords {
  static_assert(sizeof(T) % 8 == 0 && sizeof(T) / 8 <= most_words);

  bool allocate(std::size_t items) { return PackedWords::allocate(items, sizeof(T) / 8); }
  T& operator[](std::size_t item) { return reinterpret_cast<T*>(page_of(item))[item % page_items]; }
};

}  // namespace granum::detail::checked

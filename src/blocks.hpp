// Blocks of memory from the system, and the cache that keeps freed ones for reuse.
#pragma once

#include <utility>

#include <granum/runtime/memory.hpp>

namespace granum::detail {

struct Block {
  void* data = nullptr;
  void* base = nullptr;  // what the system gave
  std::size_t capacity = 0;
  Place place;
};

// Throws if there is no room even with the cache emptied.
Block acquire_block(Place place, std::size_t bytes, std::size_t alignment, std::string_view label);
// Work already queued on a GPU may go on using the block.
void release_block(const Block& block) noexcept;

void start_cache();
void stop_cache();

// A block for a scope.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Place place, std::size_t bytes, std::string_view label, std::size_t alignment = minimum_alignment)
      : block_(acquire_block(place, bytes, alignment, label)) {}
  Buffer(Buffer&& other) noexcept : block_(std::exchange(other.block_, {})) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Buffer() {
    if (block_.data != nullptr) release_block(block_);
  }

  char* data() const { return static_cast<char*>(block_.data); }
  std::size_t capacity() const { return block_.capacity; }
  Place place() const { return block_.place; }

 private:
  Block block_;
};

}  // namespace granum::detail

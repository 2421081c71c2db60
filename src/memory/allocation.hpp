// The record of a labelled allocation. The record is in host memory, wherever the allocation is.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <granum/runtime/copy.hpp>

#include "core/counted.hpp"
#include "memory/blocks.hpp"

namespace granum::detail {

struct Allocation final : Counted {
  Allocation(const BlockRequest& request, std::string_view name, const Allocator* from);
  ~Allocation() override;

  // For gdb_printers.py, which knows only its offset, because the library may have no debug information.
  const char* label_text = nullptr;
  const std::string label;
  const std::size_t bytes;
  // The program's memory space that the block is from, or null if the block is the library's.
  const std::unique_ptr<const Allocator> allocator;
  const Block block;
  // Whether a copy or fill that starts at the first byte has written to it.
  mutable std::atomic<bool> was_written{false};
  // Runs before the memory is freed, and must not throw.
  mutable std::function<void()> destroy_elements;
};

inline const char* space_name(const ViewDescriptor& view) {
  return view.own_space != nullptr ? view.own_space : space_name(view.kind);
}

}  // namespace granum::detail

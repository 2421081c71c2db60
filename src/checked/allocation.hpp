// What Checked knows of one allocation, including the shadow cells that remember its last accesses.
#pragma once

#include <string>

#include <granum/runtime/copy.hpp>

#include "checked/origin.hpp"
#include "checked/packed_array.hpp"
#include "checked/stamp.hpp"

namespace granum::detail::checked {

inline constexpr int device_count = 2;

// The last write to 1, 2, 4 or 8 bytes, and two of the reads since. Of concurrent reads, the first and last stay.
struct ShadowCell {
  Stamp write;
  Stamp read[2];
};

// Views and scratch are watched. The library's internal buffers are not.
enum class Role : std::uint8_t { internal, view, scratch, freed };

// The members that every access needs come first.
struct Allocation {
  char* data = nullptr;
  std::size_t bytes = 0;
  // Whether its byte flags (byte_flags.hpp) are in use. If not, every byte counts as written. A mirrored View has them.
  bool has_flags = false;
  Role role = Role::internal;
  std::uint8_t reaching_devices = 0;  // if it is watched, one bit for each device whose kernels may touch it

  std::uint8_t cell_shift = 0;  // a cell shadows 2^cell_shift bytes
  // The bits of an offset and a size that must be zero for an access to cover whole cells. With no cells, all bits.
  std::size_t cell_mask = ~std::size_t{0};
  ShadowCell* cells = nullptr;
  PackedArray<ShadowCell> packed_cells;  // used instead where a plain array would dwarf the data

  Allocation* original = nullptr;  // if it is mirrored (mirrors.hpp), the first of its sides, which may be itself
  std::uint32_t transfers = 0;     // how many unfinished ones use it (transfers.hpp)

  // For read_only.hpp. An operation is identified by its start.
  Stamp last_read_in = 0;
  std::uint32_t reads = 0;  // by that operation
  Stamp last_written_in = 0;
  Stamp read_only_in = 0;

  // For mirrors.hpp.
  Allocation* next_side = nullptr;
  std::size_t position = 0;  // of its first byte in the original
  Origin last_write;
  // These count only in the original.
  Origin write_set_aside;
  bool has_lost_writes = false;
  bool is_syncing = false;

  std::size_t capacity = 0;  // the size of the block, of which `data` and `bytes` may be a part
  Place place;
  std::string label;
  ViewDescriptor shape;  // its element size is 0 for raw memory

  bool holds(const char* address, std::size_t size) const {
    const auto offset = static_cast<std::size_t>(address - data);
    return offset < bytes && size <= bytes - offset;
  }
  void set_role(Role next);
  // Puts a part of the block to a new use, with all its bytes unwritten.
  void reuse(Role next, std::string_view name, char* start, std::size_t size);

  // Creates the cells, or splits them, so that an access of `size` bytes at `offset` covers whole ones.
  void fit_cells(std::size_t offset, std::size_t size);
  void free_cells();
  bool has_cells() const { return cells != nullptr || packed_cells.is_allocated(); }
  ShadowCell cell(std::size_t number) { return cells != nullptr ? cells[number] : packed_cells[number]; }
};

}  // namespace granum::detail::checked

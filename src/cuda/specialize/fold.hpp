// Rewrites the PTX of a kernel for known values of its arguments.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <granum/runtime/gpu_plans.hpp>

#include "cuda/specialize/fatbin.hpp"

namespace granum::detail::cuda {

// An integer among a kernel's arguments.
struct Field {
  std::uint64_t read(void* const* arguments) const;
  bool operator==(const Field&) const = default;

  std::uint32_t argument;
  std::uint32_t offset;
  std::uint32_t bytes;
};

// The value of each field that is folded.
using FieldValues = std::vector<std::optional<std::uint64_t>>;

class FoldableKernel {
 public:
  // Takes an isolated kernel. Throws a Refusal if folding might change its results.
  explicit FoldableKernel(Ptx kernel);

  const std::string& name() const { return name_; }
  // Those that the kernel loads from a fixed place.
  const std::vector<Field>& fields() const { return fields_; }

  // The result is only right for blocks of this shape. A `max_registers` of 0 leaves their number to ptxas.
  Ptx fold(const FieldValues& values, const gpu::LaunchShape& shape, int max_registers) const;

 private:
  // After a load, an instruction overwrites its result with a constant. ptxas then drops the load.
  struct Site {
    std::size_t at;           // in the text
    std::string instruction;  // up to the constant, or all of it if there is no field
    std::optional<std::size_t> field;
    bool is_signed;
    int register_bits;
  };
  class SiteFinder;

  Ptx ptx_;
  std::string name_;
  // The bounds on threads and registers stand between these two places in the text.
  std::size_t parameters_end_ = 0;
  std::size_t body_start_ = 0;
  std::vector<Field> fields_;
  std::vector<Site> sites_;
};

}  // namespace granum::detail::cuda

// The exception for running out of memory.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace Kokkos::Experimental {

// What a failed allocation throws.
class BadAlloc : public std::runtime_error {
 public:
  // `advice` ends the message.
  BadAlloc(std::string_view memory_space_name, std::size_t allocation_size, std::string_view label,
           std::string_view advice = "free other Views, or make this one smaller");

  const std::string& memory_space_name() const noexcept { return memory_space_name_; }
  std::size_t allocation_size() const noexcept { return allocation_size_; }
  const std::string& label() const noexcept { return label_; }

 private:
  std::string memory_space_name_;
  std::size_t allocation_size_;
  std::string label_;
};

}  // namespace Kokkos::Experimental

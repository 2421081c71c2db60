// The exception for running out of memory.
#include <granum/runtime/bad_alloc.hpp>

#include <string>

Kokkos::Experimental::BadAlloc::BadAlloc(std::string_view memory_space_name, std::size_t allocation_size,
                                         std::string_view label, std::string_view advice)
    : std::runtime_error("granum: out of memory: \"" + std::string(label) + "\" needs " +
                         std::to_string(allocation_size) + " bytes of " + std::string(memory_space_name) + " memory; " +
                         std::string(advice)),
      memory_space_name_(memory_space_name),
      allocation_size_(allocation_size),
      label_(label) {}

// Where in the program something was done, kept so that a later report can name it.
#pragma once

#include <memory>
#include <string>

#include "checked/source_lines.hpp"

namespace granum::detail::checked {

// The host's call that started a kernel, a copy or an MPI transfer.
struct Launch {
  enum class Kind { kernel, copy, mpi };

  Kind kind;
  std::string label;  // the kernel's, or the name of the MPI function
  ReturnAddresses callers;
};

inline std::shared_ptr<const Launch> launch_from_here(Launch::Kind kind, std::string_view label = {}) {
  return std::make_shared<const Launch>(Launch{kind, std::string(label), callers_from()});
}

struct Origin {
  std::shared_ptr<const Launch> launch;  // null for the host's own code
  const void* code = nullptr;            // null for a copy
};

}  // namespace granum::detail::checked

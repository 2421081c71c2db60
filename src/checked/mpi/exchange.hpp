// The buffers of one MPI call, from its start to its completion. They may be in any memory space, as for an MPI that
// knows of GPUs.
#pragma once

#include <string>

#include "checked/allocation.hpp"
#include "checked/mpi/library.hpp"

namespace granum::detail::checked::mpi {

class Exchange {
 public:
  explicit Exchange(const char* function) : function_(function) {}

  // Memory that is in no View is left out.
  void add(bool is_written, const char* address, std::ptrdiff_t count, Word type);
  bool is_empty() const { return buffers_.empty(); }

  // Reports GPU work on the buffers that the host has not waited for, and stale data that is sent. From here to the
  // completion, a use of the buffers is a finding. A persistent request starts many times.
  void start(const char* function = nullptr);
  void complete();

 private:
  struct Buffer {
    const char* base;  // of its allocation
    bool is_written;
    std::vector<Window> spans;
    std::string before = {};  // for a mirrored View, the bytes at the start
  };

  void start(Buffer& buffer) const;
  void complete(const Buffer& buffer) const;

  const char* function_;
  std::vector<Buffer> buffers_;
  std::shared_ptr<const Launch> launch_;  // null unless it is in progress
};

}  // namespace granum::detail::checked::mpi

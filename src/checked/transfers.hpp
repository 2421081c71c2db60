// Transfers that use a buffer after the call that started them has returned: MPI's, and copies of pageable memory.
// The caller of these functions holds the streams' lock, unless a function says otherwise.
#pragma once

#include <functional>
#include <vector>

#include "checked/allocation.hpp"
#include "checked/timeline.hpp"

namespace granum::detail::checked {

struct Transfer {
  Allocation* allocation;
  std::vector<Window> spans;
  bool writes;
  std::shared_ptr<const Launch> launch;
  // A copy ends when the host waits for this point of its stream.
  std::uint64_t stream = 0;
  std::uint64_t sequence = 0;
};

void begin_transfer(Transfer transfer);
void end_transfers(const std::function<bool(const Transfer&)>& has_ended);
// Ends the copies that the host has now waited for.
void end_copies(const VectorClock& awaited);

// Reports an access, perhaps by an MPI call, that conflicts with a transfer. On the host it takes the lock itself.
void check_transfers(const Allocation& allocation, AccessType type, const Access& access,
                     const std::shared_ptr<const Launch>& mpi_call = {});

}  // namespace granum::detail::checked

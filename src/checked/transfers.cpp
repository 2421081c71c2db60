// Keeps the list of unfinished transfers, and checks accesses against it.
#include "checked/transfers.hpp"

#include <algorithm>

#include "checked/never_destroyed.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"

namespace granum::detail::checked {
namespace {

[[gnu::init_priority(101)]] NeverDestroyed<std::vector<Transfer>> transfers_storage;
constinit std::vector<Transfer>& transfers = transfers_storage.value;

// The first byte that both use, or null.
const char* first_shared_byte(const Transfer& transfer, const Access& access) {
  const auto span =
      std::ranges::upper_bound(transfer.spans, access.address, {}, [](Window w) { return w.start + w.bytes; });
  const bool overlaps = span != transfer.spans.end() && span->start < access.address + access.bytes;
  return overlaps ? std::max(span->start, access.address) : nullptr;
}

}  // namespace

void begin_transfer(Transfer transfer) {
  const Quiet quiet;
  std::ranges::sort(transfer.spans, {}, &Window::start);
  ++transfer.allocation->transfers;
  transfers.push_back(std::move(transfer));
}

void end_transfers(const std::function<bool(const Transfer&)>& has_ended) {
  const Quiet quiet;
  std::erase_if(transfers, [&](const Transfer& transfer) {
    const bool ends = has_ended(transfer);
    if (ends) --transfer.allocation->transfers;
    return ends;
  });
}

void end_copies(const VectorClock& awaited) {
  end_transfers([&](const Transfer& transfer) {
    const auto found = awaited.find(transfer.stream);
    return found != awaited.end() && found->second >= transfer.sequence;
  });
}

void check_transfers(const Allocation& allocation, AccessType type, const Access& access,
                     const std::shared_ptr<const Launch>& mpi_call) {
  const Quiet quiet;
  std::optional<LockedStreams> lock;
  if (context.thread == nullptr) lock.emplace();
  for (const Transfer& transfer : transfers) {
    if (transfer.allocation != &allocation || (is_read(type) && !transfer.writes)) continue;
    const bool by_mpi = transfer.launch->kind == Launch::Kind::mpi;
    // Two transfers of MPI's may share room that only one will use, and the stream orders a kernel after a copy.
    const char* const byte =
        (by_mpi ? mpi_call == nullptr : context.thread == nullptr) ? first_shared_byte(transfer, access) : nullptr;
    if (byte == nullptr) continue;
    return report({.bug = by_mpi                ? Bug::mpi_in_flight
                          : mpi_call != nullptr ? Bug::mpi_before_fence
                                                : Bug::missing_fence,
                   .allocation = &allocation,
                   .address = byte,
                   .type = type,
                   .code = access.code,
                   .culprit = mpi_call,
                   .other = {transfer.launch},
                   .other_action = transfer.writes ? "began to write it" : "began to read it"});
  }
}

}  // namespace granum::detail::checked

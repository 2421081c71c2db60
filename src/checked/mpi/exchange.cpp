// Checks the buffers of an MPI call against the work of the GPU.
#include "checked/mpi/exchange.hpp"

#include <algorithm>
#include <cstring>

#include "checked/byte_flags.hpp"
#include "checked/mirrors.hpp"
#include "checked/races.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"
#include "checked/transfers.hpp"

namespace granum::detail::checked::mpi {
namespace {

// A message may be shorter than its buffer, so only the words that it changed are known to be the newest.
void note_arrival(Allocation& side, Window span, const char* before) {
  forget_staleness(side, span.start, span.bytes);
  for (std::size_t at = 0; at < span.bytes; at += sizeof(double)) {
    const std::size_t bytes = std::min(sizeof(double), span.bytes - at);
    if (std::memcmp(span.start + at, before + at, bytes) != 0)
      outdate_other_sides(side, {span.start + at, bytes, nullptr});
  }
}

}  // namespace

void Exchange::add(bool is_written, const char* address, std::ptrdiff_t count, Word type) {
  const Allocation* const allocation = arena.find(address);
  if (allocation == nullptr || allocation->role == Role::internal) return;
  if (buffers_.empty() || buffers_.back().base != allocation->data || buffers_.back().is_written != is_written)
    buffers_.push_back({allocation->data, is_written, {}});
  add_spans(buffers_.back().spans, address, count, type);
}

void Exchange::start(const char* function) {
  complete();
  if (is_empty()) return;
  launch_ = launch_from_here(Launch::Kind::mpi, function != nullptr ? function : function_);
  run_queued_work();
  for (Buffer& buffer : buffers_) start(buffer);
}

void Exchange::start(Buffer& buffer) const {
  Allocation& allocation = *arena.find(buffer.base);
  const AccessType type = buffer.is_written ? AccessType::write : AccessType::read;
  // Programs give a receive more room than they have, if they know that the message is short.
  std::erase_if(buffer.spans, [&](Window& span) {
    if (allocation.role == Role::freed || (!buffer.is_written && !allocation.holds(span.start, span.bytes)))
      report({.bug = allocation.role == Role::freed ? Bug::freed : Bug::outside_allocation,
              .allocation = &allocation,
              .address = allocation.role == Role::freed ? span.start : span.start + span.bytes - 1,
              .type = type,
              .culprit = launch_});
    if (allocation.role == Role::freed || !allocation.holds(span.start, 1)) return true;
    span.bytes = std::min<std::size_t>(span.bytes, allocation.data + allocation.bytes - span.start);
    return false;
  });

  buffer.before.clear();
  for (const Window& span : buffer.spans) {
    const Access access{span.start, span.bytes, nullptr};
    if (allocation.place.kind != MemoryKind::host) check_host_race(allocation, type, access, launch_);
    if (allocation.transfers != 0) check_transfers(allocation, type, access, launch_);
    if (allocation.original == nullptr) continue;
    if (buffer.is_written)
      buffer.before.append(span.start, span.bytes);
    else
      check_copy_is_fresh(allocation, access, launch_);
  }
  const LockedStreams streams;
  begin_transfer({&allocation, buffer.spans, buffer.is_written, launch_});
}

void Exchange::complete() {
  if (launch_ == nullptr) return;
  // What was queued meanwhile must run while the transfer still counts as unfinished.
  const DrainedStreams drained;
  std::vector<const char*> live;
  end_transfers([&](const Transfer& transfer) {
    if (transfer.launch == launch_) live.push_back(transfer.allocation->data);
    return transfer.launch == launch_;
  });
  for (const Buffer& buffer : buffers_)
    if (buffer.is_written && std::ranges::count(live, buffer.base) != 0) complete(buffer);
  launch_ = nullptr;
}

void Exchange::complete(const Buffer& buffer) const {
  Allocation& allocation = *arena.find(buffer.base);
  const bool is_mirrored = allocation.original != nullptr && !buffer.before.empty();
  const char* before = buffer.before.data();
  for (const Window& span : buffer.spans) {
    if (is_mirrored) note_arrival(allocation, span, std::exchange(before, before + span.bytes));
    mark_written(allocation, span.start, span.bytes);
  }
  if (is_mirrored) allocation.last_write = {launch_};
}

}  // namespace granum::detail::checked::mpi

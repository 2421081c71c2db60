// What a copy means beyond its loads and stores: it may bring a mirror up to date, and it may outlast its call.
#include "checked/advice/advice.hpp"
#include "checked/checked.hpp"
#include "checked/copies.hpp"
#include "checked/mirrors.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"
#include "checked/transfers.hpp"

namespace granum::detail::checked {
namespace {

Allocation* host_view_at(const char* address) {
  Allocation* const allocation = arena.find(address);
  return allocation != nullptr && allocation->role == Role::view && allocation->place.kind == MemoryKind::host
             ? allocation
             : nullptr;
}

}  // namespace

void ProgramsCopy::begin() {
  if (is_advising && !in_kernel()) advice::note_copy(plan_);
  is_sync_ = !in_kernel() && is_sync(plan_);
  if (is_sync_) begin_sync(plan_);
  if (stream_ == nullptr) return;
  // The stream orders this copy after its earlier ones, although the host may carry out a part of it.
  const LockedStreams streams;
  end_transfers([&](const Transfer& transfer) {
    return transfer.stream == stream_->id &&
           (transfer.allocation == arena.find(plan_.to.data) || transfer.allocation == arena.find(plan_.from.data));
  });
}

// A copy of pageable memory has run by now, but a GPU that shares the host's page tables runs it later. CUDA promises
// to have taken the source of an upload, so only strict mode watches that.
void ProgramsCopy::end() {
  if (is_sync_) end_sync(plan_);
  Allocation* const target = host_view_at(plan_.to.data);
  Allocation* const source = host_view_at(plan_.from.data);
  const bool downloads = target != nullptr && !gpu::vendor::is_pageable(plan_.from.data);
  const bool uploads = source != nullptr && !gpu::vendor::is_pageable(plan_.to.data);
  if (stream_ == nullptr || !(downloads || (uploads && is_strict))) return;

  const Quiet quiet;
  Transfer transfer{downloads ? target : source, {}, downloads, launch_from_here(Launch::Kind::copy), stream_->id};
  for_each_span(plan_, false, [&](const char* to, const char* from, std::size_t n) {
    transfer.spans.push_back(downloads ? Window{to, n * plan_.to.element_bytes}
                                       : Window{from, n * plan_.from.element_bytes});
  });
  const LockedStreams streams;
  transfer.sequence = stream_->last_sequence;
  if (stream_->capture == nullptr) begin_transfer(std::move(transfer));
}

}  // namespace granum::detail::checked

// Checks that an address lies in live memory which the calling code may touch.
#include "checked/access.hpp"

#include "checked/checked.hpp"
#include "checked/mirrors.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"
#include "checked/streams.hpp"

namespace granum::detail::checked {
namespace {

// No system maps the addresses below this.
constexpr std::uintptr_t null_page_bytes = 1 << 16;

// Granum's headers read `context` from instrumented code.
bool is_context(const char* address) {
  return Window{reinterpret_cast<const char*>(&context), sizeof context}.holds(address);
}

}  // namespace

Allocation* check_address(AccessType type, const Access& access, bool by_copy_engine) {
  Allocation* const allocation = arena.find(access.address);
  const bool by_kernel = context.thread != nullptr && !by_copy_engine;
  const auto refuse = [&](Bug bug) -> Allocation* {
    report({.bug = bug, .allocation = allocation, .address = access.address, .type = type, .code = access.code});
    return nullptr;
  };
  if (allocation == nullptr) {
    if (arena.holds(access.address)) return refuse(Bug::outside_allocation);
    if (!by_kernel || is_context(access.address) || is_admitted(access.address)) return nullptr;
    if (reinterpret_cast<std::uintptr_t>(access.address) < null_page_bytes) return refuse(Bug::null_address);
    if (context.thread->after_iterations && !is_read(type)) return refuse(Bug::result_in_host_memory);
    if (!check_static_access(type, access)) refuse(Bug::kernel_touches_host_memory);
    return nullptr;
  }
  if (allocation->role == Role::internal) return nullptr;
  const MemoryKind kind = allocation->place.kind;
  if (by_kernel && kind == MemoryKind::host) return refuse(Bug::kernel_touches_host_view);
  if (allocation->role == Role::freed) return refuse(Bug::freed);
  if (context.thread == nullptr && kind == MemoryKind::device) return refuse(Bug::host_touches_device);
  if (by_kernel && (allocation->reaching_devices & current.device_bit) == 0) return refuse(Bug::other_device);
  return allocation->holds(access.address, access.bytes) ? allocation : refuse(Bug::outside_allocation);
}

void check_host_access(Allocation& allocation, AccessType type, const Access& access) {
  if (allocation.place.kind != MemoryKind::host) check_host_race(allocation, type, access);
  if (allocation.transfers != 0) check_transfers(allocation, type, access);
  if (allocation.original == nullptr) return;
  // Without a GPU, the kernels that are queued would have seen the array as it is now.
  run_queued_work();
  if (!is_read(type)) note_mirrored_write(allocation, access);
}

void note_mirrored_write(Allocation& allocation, const Access& access) {
  if (allocation.original->is_syncing) return;
  outdate_other_sides(allocation, access);
  // The threads of a host kernel come here at once, so they store only what changes.
  Origin& origin = allocation.last_write;
  if (origin.code != access.code) origin.code = access.code;
  if (context.thread != nullptr) {
    if (origin.launch == current.operation->launch) return;
    const Quiet quiet;
    origin.launch = current.operation->launch;
  } else if (access.code != nullptr && origin.launch != nullptr) {
    const Quiet quiet;
    const LockedStreams streams;
    origin.launch = nullptr;
  }
}

void report_misaligned(const Allocation& allocation, AccessType type, const Access& access) {
  const Quiet quiet;
  report({.bug = Bug::misaligned,
          .allocation = &allocation,
          .address = access.address,
          .code = access.code,
          .action = (is_read(type) ? "reads " : "writes ") + std::to_string(access.bytes) + " bytes there"});
}

}  // namespace granum::detail::checked

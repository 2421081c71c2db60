// Carries out a copy between two Views: checks it, asks route.hpp where it runs, and dispatches it there.
#include <granum/runtime/copy.hpp>

#include <algorithm>

#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "checked/checked.hpp"
#include "copy/dispatcher.hpp"
#include "copy/plan.hpp"
#include "copy/reported_copy.hpp"
#include "copy/route.hpp"
#include "gpu/copy.hpp"
#include "memory/allocation.hpp"

namespace granum::detail {
namespace {

constexpr std::string_view copy_fence_label = "Kokkos::deep_copy: around the copy";

bool has_action(ElementAction assign) { return assign.host != nullptr || assign.gpu != nullptr; }

// An assignment between elements of one type is marked `only_if_constructed`, so any other action is a conversion.
bool is_conversion(ElementAction assign) { return has_action(assign) && !assign.only_if_constructed; }

// Programs copy Views and maps into memory from kokkos_malloc, where assignment would release what is not there.
bool owns_its_elements(const ViewDescriptor& view) {
  return view.owner != nullptr && static_cast<const Allocation*>(view.owner)->destroy_elements != nullptr;
}

void require_equal_extents(const ViewDescriptor& to, const ViewDescriptor& from) {
  if (!std::equal(to.extent, to.extent + to.rank, from.extent))
    raise("deep_copy: \"%s\" is %s but \"%s\" is %s; resize one first", label_of(to.owner),
          extents_text(to.rank, to.extent).c_str(), label_of(from.owner), extents_text(from.rank, from.extent).c_str());
}

bool has_nothing_to_copy(const ViewDescriptor& to, const ViewDescriptor& from, ElementAction assign) {
  const bool is_self_copy = !is_conversion(assign) && to.data == from.data && to.element_bytes == from.element_bytes &&
                            std::equal(to.stride, to.stride + to.rank, from.stride);
  return is_self_copy || !has_elements(to) || !has_elements(from);
}

CopyRequest describe_copy(InstanceChoice choice, MemoryKind to, MemoryKind from, const CopyPlan& plan,
                          ElementAction assign) {
  CopyRequest request{.to = to,
                      .from = from,
                      .prefers_gpu = is_on_gpu(choice.handle),
                      .is_memcpy = !has_action(assign) && is_contiguous(plan),
                      .overlaps = within_reach(to, from) && may_overlap(plan)};
  if constexpr (has_gpu)
    request.is_captured = choice.given && route_depends_on_capture(request) && gpu::is_capturing(choice.handle);
  return request;
}

void require_possible(const CopyRequest& request, const ViewDescriptor& to, const ViewDescriptor& from,
                      ElementAction assign, bool may_stage) {
  if (!within_reach(to.kind, from.kind) && !request.is_memcpy && !may_stage)
    raise(
        "deep_copy: no execution space reaches both \"%s\" in %s memory and \"%s\" in %s memory, so they must be "
        "contiguous and alike in layout and type; use granum::copy, which takes the same arguments, or go through a "
        "mirror",
        label_of(to.owner), space_name(to), label_of(from.owner), space_name(from));
  if (request.overlaps && has_action(assign) && !is_conversion(assign))
    raise("deep_copy: \"%s\" and \"%s\" overlap, and their elements cannot be moved as bytes; go through a third View",
          label_of(to.owner), label_of(from.owner));
}

void copy_through_buffer(const CopyDispatcher& dispatcher, const CopyPlan& plan, ElementAction assign) {
  const BufferedCopyPlan buffered = plan_buffered_copy(plan);
  const InstanceHandle instance = dispatcher.instance();
  Place place;
  if constexpr (has_gpu)
    if (is_on_gpu(instance)) place = {MemoryKind::device, gpu::instance_of({instance, {}}).device};
  Buffer buffer(place, buffered.buffer_bytes, "Kokkos::deep_copy");
  for (const CopyPlan& part : buffered.parts) {
    CopyPlan in = part;
    CopyPlan out = part;
    in.to = out.from = packed_side(part, buffer.data(), plan.from.element_bytes);
    dispatcher.copy(simplified(in), {});
    dispatcher.copy(simplified(out), assign);
  }
  if constexpr (has_gpu)
    if (is_on_gpu(instance)) gpu::keep_for_replays(instance, std::move(buffer));
}

void copy_along_path(CopyPath path, const CopyDispatcher& dispatcher, const CopyPlan& plan, ElementAction assign) {
  dispatcher.wait_before(copy_fence_label);
  switch (path) {
    case CopyPath::direct:
      dispatcher.copy(plan, assign);
      break;
    case CopyPath::buffered:
      copy_through_buffer(dispatcher, plan, assign);
      break;
    case CopyPath::upload:
      if constexpr (has_gpu) gpu::upload(dispatcher.instance(), plan, assign.host);
      break;
    case CopyPath::download:
      if constexpr (has_gpu) gpu::download(dispatcher.instance(), plan, assign.host);
      break;
  }
  dispatcher.wait_after(copy_fence_label);
}

// The stream of the GPU instance that the program named, if Checked needs to know it.
gpu::vendor::Stream watched_stream([[maybe_unused]] InstanceChoice choice) {
  if constexpr (is_checked)
    if (choice.given && is_on_gpu(choice.handle)) return gpu::instance_of({choice.handle, "deep_copy"}).stream;
  return nullptr;
}

void copy_by_program(InstanceChoice choice, ByteCopy copy, const CopyPlan& plan) {
  const bool waits = !choice.given && !in_host_kernel();
  if (waits) Kokkos::fence(copy_fence_label);
  copy.run(copy.exec, plan.to.data, plan.from.data, destination_bytes(plan));
  if (waits) Kokkos::fence(copy_fence_label);
}

}  // namespace

void copy_elements(InstanceChoice choice, const ViewDescriptor& to, const ViewDescriptor& from, ElementAction assign,
                   bool may_stage, ByteCopy own_copy) {
  require_initialized("deep_copy", label_of(to.owner));
  require_equal_extents(to, from);
  if (has_nothing_to_copy(to, from, assign)) {
    const ReportedCopy report(to, from, label_of(from.owner), InstanceHandle());
    if (!choice.given && !in_host_kernel()) Kokkos::fence("Kokkos::deep_copy: there is nothing to copy");
    return;
  }

  const CopyPlan plan = plan_over(to, from);
  if (assign.only_if_constructed && !owns_its_elements(to) && is_contiguous(plan)) assign = {};
  const CopyRequest request = describe_copy(choice, to.kind, from.kind, plan, assign);
  require_possible(request, to, from, assign, may_stage);
  const CopyRoute route = choose_route(request);

  const CopyDispatcher dispatcher(choice, route, to, from, request.is_memcpy);
  const ReportedCopy report(to, from, label_of(from.owner), dispatcher.instance());
  note_first_write(to, plan);
  const checked::ProgramsCopy scope(plan, watched_stream(choice));
  if (own_copy.run != nullptr && request.is_memcpy && !request.overlaps) return copy_by_program(choice, own_copy, plan);
  copy_along_path(route.path, dispatcher, plan, assign);
}

void copy_bytes(InstanceChoice choice, const ViewDescriptor& to, const ViewDescriptor& from) {
  require_initialized("deep_copy", "");
  if (has_nothing_to_copy(to, from, {})) return;
  const CopyPlan plan = plan_over(to, from);
  const CopyRequest request = describe_copy(choice, to.kind, from.kind, plan, {});
  const CopyRoute route = choose_route(request);
  copy_along_path(route.path, CopyDispatcher(choice, route, to, from, request.is_memcpy), plan, {});
}

void copy_common(InstanceChoice choice, bool sequential, ViewDescriptor to, ViewDescriptor from, ElementAction assign) {
  for (int r = 0; r < to.rank; ++r) to.extent[r] = from.extent[r] = std::min(to.extent[r], from.extent[r]);
  const CopyDispatcher dispatcher(choice, to, sequential);
  constexpr std::string_view label = "Kokkos::resize: around the copy";
  if (!has_elements(to) || !has_elements(from)) {
    dispatcher.wait_before(label);
    if (choice.given) dispatcher.wait_after(label);
    return;
  }
  const ReportedCopy report(to, from, label_of(from.owner), dispatcher.instance());
  const CopyPlan plan = plan_over(to, from);
  note_first_write(to, plan);
  dispatcher.wait_before(label);
  dispatcher.copy(plan, assign);
  dispatcher.wait_after(label);
}

}  // namespace granum::detail

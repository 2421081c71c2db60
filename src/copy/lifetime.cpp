// Constructs and destroys the elements of Views.
#include <granum/base/failure.hpp>
#include <granum/runtime/activity.hpp>
#include <granum/runtime/copy.hpp>
#include <granum/runtime/startup.hpp>

#include "copy/dispatcher.hpp"
#include "copy/plan.hpp"
#include "host/copy.hpp"
#include "memory/allocation.hpp"

namespace granum::detail {
namespace {

// Tools see construction and destruction as kernels with this label. It is not built unless one is listening.
std::string lifetime_label(const char* what, const ViewDescriptor& view, const char* how = "") {
  if (!tools_listening) return {};
  return std::string("Kokkos::View::") + what + " [" + label_of(view.owner) + "]" + how;
}

// Constructors and destructors have no source, so their plans pair each element with itself.
CopyPlan plan_in_place(const ViewDescriptor& view) { return plan_over(view, view); }

void construct(const CopyDispatcher& dispatcher, const ViewDescriptor& view, const Lifetime& lifetime) {
  if (!has_elements(view)) return;
  const bool is_fill = lifetime.value != nullptr;
  const std::string label = lifetime_label("initialization", view, is_fill ? " via memset" : "");
  const ScopedActivity kernel(Activity::parallel_for, {dispatcher.instance(), label});
  if (is_fill)
    dispatcher.fill(view, lifetime.value, {});
  else
    dispatcher.copy(plan_in_place(view), lifetime.construct);
}

void destroy(const CopyDispatcher& dispatcher, const ViewDescriptor& view, ElementAction action) noexcept {
  if (!Kokkos::is_initialized()) {
    // The workers and the GPU are gone, so only the calling thread can run destructors.
    if (action.host != nullptr) host::copy({{}, host::UseWorkers::never}, plan_in_place(view), action.host);
    return;
  }
  try {
    if (view.kind != MemoryKind::host) Kokkos::fence("Kokkos::View::destruction: kernels may still use the elements");
    const std::string label = lifetime_label("destruction", view);
    const ScopedActivity kernel(Activity::parallel_for, {dispatcher.instance(), label});
    dispatcher.copy(plan_in_place(view), action);
    if (is_on_gpu(dispatcher.instance())) fence(dispatcher.instance(), "Kokkos::View::destruction: the elements end");
  } catch (const std::exception& error) {
    warn("the elements of View \"%s\" were not destroyed: %s", label_of(view.owner), error.what());
  }
}

}  // namespace

void begin_lifetime(const ViewDescriptor& view, std::size_t count, const Lifetime& lifetime) {
  if (count == 0) return;
  const ViewDescriptor flat{view.data, view.element_bytes, view.kind, view.owner, 1, {count}, {1}};
  const CopyDispatcher dispatcher(lifetime.choice, flat, lifetime.sequential);
  // Making this function may throw, so it comes before there are elements to destroy.
  std::function<void()> destroy_elements;
  if (lifetime.destroy.host != nullptr || lifetime.destroy.gpu != nullptr)
    destroy_elements = [dispatcher, flat, action = lifetime.destroy,
                        keep_alive = lifetime.instance != nullptr ? *lifetime.instance : Reference()] {
      destroy(dispatcher, flat, action);
    };
  construct(dispatcher, flat, lifetime);
  dispatcher.wait_after("Kokkos::View::initialization: the elements are ready");
  if (destroy_elements) static_cast<const Allocation*>(view.owner)->destroy_elements = std::move(destroy_elements);
}

void construct_all(const ViewDescriptor& view, const Lifetime& lifetime) {
  if (!has_elements(view)) return;
  const CopyDispatcher dispatcher(lifetime.choice, view, lifetime.sequential);
  dispatcher.wait_before("Kokkos::realloc: before the elements are made again");
  construct(dispatcher, view, lifetime);
  dispatcher.wait_after("Kokkos::realloc: the elements are ready");
}

void construct_outside(const ViewDescriptor& view, const ViewDescriptor& kept, const Lifetime& lifetime) {
  const CopyDispatcher dispatcher(lifetime.choice, view, lifetime.sequential);
  if (!has_elements(kept)) return construct(dispatcher, view, lifetime);
  // Each dimension that grows adds one slab. It lies past the old extent in that dimension, and within the old extents
  // in the earlier ones, so that no two slabs overlap.
  ViewDescriptor inside = view;
  for (int r = 0; r < view.rank; ++r) {
    if (view.extent[r] <= kept.extent[r]) continue;
    construct(dispatcher, narrowed(inside, r, kept.extent[r], view.extent[r] - kept.extent[r]), lifetime);
    inside.extent[r] = kept.extent[r];
  }
}

}  // namespace granum::detail

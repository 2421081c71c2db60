// Views that tell subscribers when they are copied or moved. Kokkos Resilience finds a lambda's Views that way.
#pragma once

#include <granum/view/view.hpp>

namespace Kokkos::Experimental {

template <class... Subscribers>
struct SubscribableViewHooks {
  using hooks_policy = SubscribableViewHooks;
};

}  // namespace Kokkos::Experimental

namespace granum::detail {

// The subscribers hear of a copy once it is complete, and may change it.
template <class V, class Plain, class... Subscribers>
struct HookedStorage<V, Plain, Kokkos::Experimental::SubscribableViewHooks<Subscribers...>> : Plain {
  using Plain::Plain;
  HookedStorage() = default;
  ~HookedStorage() = default;

  KOKKOS_FUNCTION HookedStorage(const HookedStorage& other) : Plain(other) {
    KOKKOS_IF_ON_HOST(((Subscribers::copy_constructed(view(), other.view()), ...);))
  }
  KOKKOS_FUNCTION HookedStorage(HookedStorage&& other) noexcept : Plain(static_cast<Plain&&>(other)) {
    KOKKOS_IF_ON_HOST(((Subscribers::move_constructed(view(), other.view()), ...);))
  }
  KOKKOS_FUNCTION HookedStorage& operator=(const HookedStorage& other) {
    if (this == &other) return *this;
    Plain::operator=(other);
    KOKKOS_IF_ON_HOST(((Subscribers::copy_assigned(view(), other.view()), ...);))
    return *this;
  }
  KOKKOS_FUNCTION HookedStorage& operator=(HookedStorage&& other) noexcept {
    if (this == &other) return *this;
    Plain::operator=(static_cast<Plain&&>(other));
    KOKKOS_IF_ON_HOST(((Subscribers::move_assigned(view(), other.view()), ...);))
    return *this;
  }

 private:
  // This object is its View's only data member.
  V& view() { return *reinterpret_cast<V*>(this); }
  const V& view() const { return *reinterpret_cast<const V*>(this); }
};

}  // namespace granum::detail

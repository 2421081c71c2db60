// What a program says about a graph's node apart from its work: a label, and the device on which it runs.
#pragma once

#include <string>

#include <granum/base/adl_barrier.hpp>
#include <granum/space/concepts.hpp>

namespace granum::detail {

namespace adl_barrier {

// Stands for the device of an instance. The instance also serves wherever a graph needs one and is given none.
template <class Exec>
struct DeviceHandle {
  friend bool operator==(const DeviceHandle& a, const DeviceHandle& b) {
    if constexpr (requires { a.impl_exec.impl_device(); })
      return a.impl_exec.impl_device() == b.impl_exec.impl_device();
    else
      return true;
  }

  Exec impl_exec;
};

// `Exec` is void if no device was given.
template <class Exec>
struct NodeProperties {
  std::string impl_label;
  Exec impl_exec;
};
template <>
struct NodeProperties<void> {
  std::string impl_label;
};

}  // namespace adl_barrier

}  // namespace granum::detail

namespace Kokkos::Experimental {

template <ExecutionSpace Exec>
granum::detail::DeviceHandle<Exec> get_device_handle(const Exec& exec) {
  return {exec};
}

// Takes a label, a device handle, both in either order, or neither.
inline granum::detail::NodeProperties<void> node_props(std::string_view label = {}) { return {std::string(label)}; }
template <class Exec>
granum::detail::NodeProperties<Exec> node_props(const granum::detail::DeviceHandle<Exec>& device,
                                                std::string_view label = {}) {
  return {std::string(label), device.impl_exec};
}
template <class Exec>
granum::detail::NodeProperties<Exec> node_props(std::string_view label,
                                                const granum::detail::DeviceHandle<Exec>& device) {
  return Experimental::node_props(device, label);
}

}  // namespace Kokkos::Experimental

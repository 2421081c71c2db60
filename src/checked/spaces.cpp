// What Checked has only under its own name.
#include <granum/backend/checked/spaces.hpp>

#include <granum/base/failure.hpp>
#include <granum/runtime/startup.hpp>

#include "checked/recursion.hpp"
#include "gpu/device.hpp"

constinit std::size_t granum::detail::checked::stack_limit = ~std::size_t{0};

namespace granum::detail::adl_barrier {

Checked Checked::on_device(int device) {
  require_initialized("Checked::on_device", "");
  const int count = gpu::vendor::count_devices();
  if (device < 0 || device >= count)
    raise("Checked::on_device: there is no device %d; give a number from 0 to %d", device, count - 1);
  return Checked(gpu::make_instance(device));
}

int Checked::device() const { return gpu::instance_of({impl_handle(), "Checked::device"}).device; }

}  // namespace granum::detail::adl_barrier

// Checks that the back end supplies all that it must. Part of that exists only in the device pass.
#include <granum/backend/interface.hpp>

namespace granum::detail {
#ifdef GRANUM_DEVICE_PASS
static_assert(interface::GpuBackEnd<GpuSpaces, Gpu, Atomics, VendorSort>);
static_assert(interface::DevicePass<Intrinsics, Gpu>);
#endif
}  // namespace granum::detail

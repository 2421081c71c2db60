// The lock tables behind a GPU's atomics on large or misaligned values.
#include <mutex>
#include <vector>

#include <granum/backend/cuda_hip/locks.hpp>
#include <granum/base/failure.hpp>
#include <granum/runtime/gpu.hpp>

#include "cuda_hip/platform.hpp"

namespace granum::detail::cuda_hip {
namespace {

struct DeviceTable {
  int device;
  unsigned* locks;  // Null until there is a client.
};

struct Registry {
  std::mutex mutex;
  std::vector<LockClient::Connect> clients;
  std::vector<DeviceTable> tables;
};

// Never destroyed: clients come and go during static initialization and destruction.
Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) fail("setting up the GPU's locks for atomics failed: %s", cudaGetErrorString(status));
}

// The table's device must be current.
void connect_client(LockClient::Connect connect, DeviceTable& table) {
  if (!table.locks) {
    constexpr std::size_t bytes = sizeof(unsigned) << device_lock_bits;
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    check(cudaMemset(memory, 0, bytes));
    table.locks = static_cast<unsigned*>(memory);
  }
  const auto status = static_cast<cudaError_t>(connect(table.locks));
  if (status == cudaErrorInvalidSymbol || status == cudaErrorSymbolNotFound ||
      status == cudaErrorNoKernelImageForDevice) {
    // The unit has no code for this device that takes a lock.
    cudaGetLastError();
  } else {
    check(status);
  }
  // Kernels on non-blocking streams would not wait for the copy.
  check(cudaStreamSynchronize(nullptr));
}

}  // namespace

LockClient::LockClient(Connect connect) : connect_(connect) {
  const std::lock_guard guard(registry().mutex);
  registry().clients.push_back(connect);
  if (registry().tables.empty()) return;

  // A library that is loaded after start-up.
  for (DeviceTable& table : registry().tables) {
    const gpu::OnDevice scope(table.device);
    connect_client(connect, table);
  }
}

LockClient::~LockClient() {
  const std::lock_guard guard(registry().mutex);
  std::erase(registry().clients, connect_);
}

void prepare_atomic_locks() {
  const std::lock_guard guard(registry().mutex);
  int device = 0;
  check(cudaGetDevice(&device));
  for (const DeviceTable& table : registry().tables) {
    if (table.device == device) return;
  }
  registry().tables.push_back({device, nullptr});
  for (const LockClient::Connect connect : registry().clients) connect_client(connect, registry().tables.back());
}

void release_atomic_locks() noexcept {
  const std::lock_guard guard(registry().mutex);
  for (const DeviceTable& table : registry().tables) {
    if (table.locks) gpu::vendor::free({MemoryKind::device, table.device}, table.locks);
  }
  registry().tables.clear();
}

}  // namespace granum::detail::cuda_hip

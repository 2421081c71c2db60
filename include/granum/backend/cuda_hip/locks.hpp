// How a kernel finds its GPU's table of locks, for the values that no atomic instruction covers.
#pragma once

#include <granum/base/macros.hpp>

namespace granum::detail::cuda_hip {

// 2^18 locks take 1 MiB and are about as many as a GPU has threads in flight.
inline constexpr int device_lock_bits = 18;

// Gives the current device its locks. Call it once per device, before any kernel runs there.
void prepare_atomic_locks();
// Frees the locks of all devices.
void release_atomic_locks() noexcept;

// Without relocatable device code each translation unit has its own device variables. So that all share one table of
// locks, each enrols a function that stores the table's address in its variable and returns an error code.
class LockClient {
 public:
  using Connect = int (*)(unsigned* table);
  explicit LockClient(Connect connect);
  LockClient(const LockClient&) = delete;
  ~LockClient();

 private:
  Connect connect_;
};

#if defined(GRANUM_HAS_DEVICE_COMPILER) && (defined(__CUDACC__) || defined(__HIP__))

// Connecting loads a unit's GPU module at start-up, so only units that may take a lock enrol. They are those that
// instantiate lock_table: its type names lock_client. That holds for a use inside a __global__ function too, whose
// body the host compiler never sees, because nvcc has it instantiate every device variable.
namespace {

template <class Unused>
static int connect_lock_table(unsigned* table);

template <class Unused>
static LockClient lock_client(connect_lock_table<Unused>);

template <LockClient*>
struct Enrolled;

template <class Unused>
struct LockTable {
  using Client = Enrolled<&lock_client<Unused>>;
  unsigned* locks;
};

template <class Unused>
__device__ __attribute__((used)) LockTable<Unused> lock_table;

template <class Unused>
static int connect_lock_table(unsigned* table) {
#ifdef __HIP__
  return hipMemcpyToSymbol(lock_table<Unused>, &table, sizeof table);
#else
  return cudaMemcpyToSymbol(lock_table<Unused>, &table, sizeof table);
#endif
}

}  // namespace

// Puts off the instantiation of a unit's one lock_table until T is known. g++ 13 sees through std::void_t.
template <class T>
struct Postponed {
  using Void = void;
};

template <class T>
KOKKOS_FUNCTION void enrol_for_locks() {
  (void)&lock_table<typename Postponed<T>::Void>;
}

template <class T>
__device__ unsigned* device_locks() {
  return lock_table<typename Postponed<T>::Void>.locks;
}

#else

template <class T>
KOKKOS_FUNCTION void enrol_for_locks() {}

// A GPU compiler may also be given a program whose Granum has no GPU back end.
template <class T>
GRANUM_DEVICE unsigned* device_locks() {
  return nullptr;
}

#endif

}  // namespace granum::detail::cuda_hip

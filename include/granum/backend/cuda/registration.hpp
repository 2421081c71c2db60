// Lets the library find the PTX of a kernel, which no call of CUDA's returns.
#pragma once

// nvcc ends each file with calls that register its GPU code with the runtime. The definitions below take those calls,
// pass them on, and tell the library. They are local to the file, so it reaches the same runtime as without them.
#if defined(__NVCC__) && defined(KOKKOS_ENABLE_CUDA) && !defined(__CUDACC_RDC__)

namespace granum::detail::cuda {

void note_module(void** module, const void* wrapper);
void note_kernel(void** module, const void* kernel, const char* name);
void forget_module(void** module);

void** register_module(void*) asm("__cudaRegisterFatBinary");
void register_kernel(void**, const char*, char*, const char*, int, uint3*, uint3*, dim3*, dim3*,
                     int*) asm("__cudaRegisterFunction");
void unregister_module(void**) asm("__cudaUnregisterFatBinary");

}  // namespace granum::detail::cuda

extern "C" {

static inline void** __cudaRegisterFatBinary(void*) asm("granum_register_module");
static inline void __cudaRegisterFunction(void**, const char*, char*, const char*, int, uint3*, uint3*, dim3*, dim3*,
                                          int*) asm("granum_register_kernel");
static inline void __cudaUnregisterFatBinary(void**) asm("granum_unregister_module");

[[maybe_unused]] static inline void** __cudaRegisterFatBinary(void* wrapper) {
  void** const handle = granum::detail::cuda::register_module(wrapper);
  granum::detail::cuda::note_module(handle, wrapper);
  return handle;
}

[[maybe_unused]] static inline void __cudaRegisterFunction(void** handle, const char* kernel, char* device_function,
                                                           const char* name, int thread_limit, uint3* thread,
                                                           uint3* block, dim3* threads, dim3* blocks, int* warp) {
  granum::detail::cuda::register_kernel(handle, kernel, device_function, name, thread_limit, thread, block, threads,
                                        blocks, warp);
  granum::detail::cuda::note_kernel(handle, kernel, name);
}

[[maybe_unused]] static inline void __cudaUnregisterFatBinary(void** handle) {
  granum::detail::cuda::forget_module(handle);
  granum::detail::cuda::unregister_module(handle);
}
}

#endif

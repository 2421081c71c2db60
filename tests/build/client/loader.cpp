// Runs the client's kernel from a plug-in, in a program that knows nothing of Kokkos.
#include <dlfcn.h>

#include <cstdio>

#if defined(__NVCC__) && !defined(COMPILER_IS_WRAPPER)
#error "a target that does not link Kokkos must stay with the host compiler"
#endif

int main(int, char** argv) {
  void* const plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  void* const symbol = plugin ? dlsym(plugin, "sum_of_squares") : nullptr;
  if (!symbol) {
    std::puts(dlerror());
    return 1;
  }
  return reinterpret_cast<long (*)(long)>(symbol)(100) == 328350 ? 0 : 1;
}

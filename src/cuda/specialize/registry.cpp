// Knows which files of the program hold each kernel.
#include "cuda/specialize/registry.hpp"

#include <pthread.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "cuda/specialize/isolate.hpp"
#include "cuda/specialize/refusal.hpp"

namespace granum::detail::cuda {
namespace {

// The GPU code of one file.
struct Module {
  const void* wrapper;
  std::vector<std::pair<const void*, const char*>> kernel_names;
};

// It is held while a fat binary is read, which keeps dlclose from unmapping that.
constinit std::mutex registry_mutex;
constinit std::atomic<unsigned> unload_count = 0;

// Files come and go while static objects are made and destroyed, so this is never destroyed.
std::map<void**, Module>& modules() {
  static auto& known = *[] {
    // A forked child unregisters its files at exit, and must not find the mutex held by a thread that it lacks.
    pthread_atfork([] { registry_mutex.lock(); }, [] { registry_mutex.unlock(); }, [] { registry_mutex.unlock(); });
    return new std::map<void**, Module>;
  }();
  return known;
}

// Reads the next file after `handle` that holds the kernel, and moves `handle` to it.
std::optional<Ptx> read_next(void**& handle, const void* kernel, int architecture, std::string& name) {
  const auto& known = modules();
  const std::lock_guard lock(registry_mutex);
  for (auto module = known.upper_bound(handle); module != known.end(); ++module)
    for (const auto& [address, its_name] : module->second.kernel_names) {
      if (address != kernel) continue;
      handle = module->first;
      name = its_name;
      return read_ptx(module->second.wrapper, architecture);
    }
  return {};
}

}  // namespace

void note_module(void** module, const void* wrapper) {
  auto& known = modules();
  const std::lock_guard lock(registry_mutex);
  known[module].wrapper = wrapper;
}

void note_kernel(void** module, const void* kernel, const char* name) {
  auto& known = modules();
  const std::lock_guard lock(registry_mutex);
  known[module].kernel_names.emplace_back(kernel, name);
}

void forget_module(void** module) {
  auto& known = modules();
  const std::lock_guard lock(registry_mutex);
  known.erase(module);
  ++unload_count;
}

unsigned unloaded_modules() { return unload_count; }

// Each file that instantiates the kernel has its own code for it, and CUDA does not say which one it runs.
Ptx copy_of_kernel(const void* kernel, int architecture) {
  std::optional<Ptx> first;
  std::string name;
  for (void** handle = nullptr;;) {
    auto ptx = read_next(handle, kernel, architecture, name);
    if (!ptx) break;
    ptx->text = isolate_kernel(ptx->text, name);
    if (!first)
      first = std::move(ptx);
    else if (ptx->options != first->options || !is_same_code(ptx->text, first->text))
      throw Refusal("two files compile it differently");
  }
  if (!first) throw Refusal("its file was compiled as relocatable device code, or not by nvcc");
  return std::move(*first);
}

}  // namespace granum::detail::cuda

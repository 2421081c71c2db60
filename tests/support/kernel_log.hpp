// Records what tools hear of copies, kernels and fences.
#pragma once

#include <vector>

#include "every_space.hpp"

namespace test {

class KernelLog {
 public:
  KernelLog() {
    namespace Hooks = Kokkos::Tools::Experimental;
    Hooks::pause_tools();
    copies = 0;
    kernels.clear();
    fences.clear();
    Hooks::set_begin_deep_copy_callback([](Kokkos::Tools::SpaceHandle, const char*, const void*,
                                           Kokkos::Tools::SpaceHandle, const char*, const void*,
                                           std::uint64_t) { ++copies; });
    Hooks::set_begin_parallel_for_callback(
        [](const char* label, std::uint32_t, std::uint64_t*) { kernels.emplace_back(label); });
    Hooks::set_begin_fence_callback([](const char* label, std::uint32_t id, std::uint64_t*) {
      if (!std::string_view(label).ends_with("Tool Fence")) fences.push_back(id);
    });
  }
  ~KernelLog() { Kokkos::Tools::Experimental::resume_tools(); }
  KernelLog(const KernelLog&) = delete;
  KernelLog& operator=(const KernelLog&) = delete;

  static inline int copies = 0;
  static inline std::vector<std::string> kernels;
  static inline std::vector<std::uint32_t> fences;
};

}  // namespace test

// Gives each kernel that has no label a short name of its own.
#pragma once

#include <dlfcn.h>

#include <map>
#include <string>

#include <granum/runtime/activity.hpp>

#include "tools/type_names.hpp"

namespace granum::detail::profile {

class KernelNames {
 public:
  // Kernels whose short names are the same are numbered in the order of their first launches.
  const std::string& of(TypeNamer functor, TypeNamer tag) {
    std::string& name = names_[{reinterpret_cast<void*>(functor), reinterpret_cast<void*>(tag)}];
    if (!name.empty()) return name;
    name = short_type_name(type_name(functor()));
    if (tag != nullptr) name += '/' + short_type_name(type_name(tag()));
    if (const int number = ++uses_[name]; number > 1) name += " #" + std::to_string(number);
    return name;
  }

  // For each name, a text that is the same in every process of this program, whatever their order of launches.
  std::map<std::string, std::string> ids() const {
    std::map<std::string, std::string> by_name;
    for (const auto& [functions, name] : names_)
      by_name[name] = offset_in_file(functions.first) + '/' + offset_in_file(functions.second);
    return by_name;
  }

 private:
  static std::string offset_in_file(void* function) {
    Dl_info info{};
    dladdr(function, &info);
    return std::to_string(reinterpret_cast<std::uintptr_t>(function) -
                          reinterpret_cast<std::uintptr_t>(info.dli_fbase));
  }

  std::map<std::pair<void*, void*>, std::string> names_;
  std::map<std::string, int> uses_;
};

}  // namespace granum::detail::profile

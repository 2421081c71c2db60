// Gives each kernel that has no label a short name of its own.
#pragma once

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

 private:
  std::map<std::pair<void*, void*>, std::string> names_;
  std::map<std::string, int> uses_;
};

}  // namespace granum::detail::profile

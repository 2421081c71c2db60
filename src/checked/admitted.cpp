// The blocks outside the arena that a GPU reaches: those of a program's own memory space, and of a kernel's new.
#include <map>
#include <mutex>

#include "checked/arena.hpp"
#include "checked/checked.hpp"
#include "checked/quiet.hpp"

namespace granum::detail::checked {
namespace {

struct AdmittedBlocks {
  std::mutex mutex;
  // A space that forwards to another admits the same block twice.
  std::multimap<std::uintptr_t, std::size_t> sizes;
};

// Never destroyed, because Views in static storage may be freed at any point of the program's end.
AdmittedBlocks& admitted_blocks() {
  static AdmittedBlocks& instance = *new AdmittedBlocks;
  return instance;
}

}  // namespace

void admit(const void* data, std::size_t bytes) {
  if (arena.holds(data)) return;
  const std::lock_guard lock(admitted_blocks().mutex);
  admitted_blocks().sizes.emplace(reinterpret_cast<std::uintptr_t>(data), bytes);
}

bool is_admitted(const void* address) {
  const Quiet quiet;
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  const std::lock_guard lock(admitted_blocks().mutex);
  auto block = admitted_blocks().sizes.upper_bound(wanted);
  if (block == admitted_blocks().sizes.begin()) return false;
  --block;
  return wanted - block->first < block->second;
}

void expel(const void* data) {
  const std::lock_guard lock(admitted_blocks().mutex);
  auto& sizes = admitted_blocks().sizes;
  const auto [first, last] = sizes.equal_range(reinterpret_cast<std::uintptr_t>(data));
  if (first != last) sizes.erase(std::prev(last));
}

}  // namespace granum::detail::checked

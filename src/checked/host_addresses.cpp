// Remembers which addresses of code kernels have taken, and reports the use of any other.
#include "checked/host_addresses.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <set>

#include <granum/utility/divisor.hpp>

#include "checked/arena.hpp"
#include "checked/never_destroyed.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {
namespace {

// Traps are inaccessible addresses: one range for functions, then one for virtual tables. A trap keeps the low half of
// the word that it replaces, since that word may really be a bool or an int, with an old address left in its padding.
constexpr std::uintptr_t trap_range_bytes = std::uintptr_t{1} << 32;

std::uintptr_t first_trap() {
  static const std::uintptr_t first = [] {
    char* const start = reserve_addresses(3 * trap_range_bytes);
    mprotect(start, 3 * trap_range_bytes, PROT_NONE);
    return round_up(reinterpret_cast<std::uintptr_t>(start), trap_range_bytes);
  }();
  return first;
}

struct HostAddresses {
  std::set<std::uintptr_t> taken_by_kernels;
  std::vector<std::uintptr_t> functors_constants;
};
[[gnu::init_priority(101)]] NeverDestroyed<HostAddresses> addresses_storage;
constinit HostAddresses& host_addresses = addresses_storage.value;

// The bug that using the word would be, if any.
std::optional<Bug> bug_of_using(std::uintptr_t word) {
  if (word - reinterpret_cast<std::uintptr_t>(arena.base) < arena.bytes) return {};
  const Quiet quiet;
  if (host_addresses.taken_by_kernels.contains(word)) return {};
  if (is_function(word)) return Bug::host_function_pointer;
  if (is_virtual_table(word)) return Bug::host_made_object;
  return {};
}

}  // namespace

void screen_functor(char* functor, std::size_t bytes) {
  survey_images();
  host_addresses.functors_constants.clear();
  for (std::size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
    const void* address = nullptr;
    std::memcpy(&address, functor + at, sizeof address);
    const auto word = reinterpret_cast<std::uintptr_t>(address);
    if (!may_be_address(word) || static_data_at(address) != Static::constant) continue;
    if (const auto bug = bug_of_using(word)) {
      const std::uintptr_t trap =
          first_trap() + (bug == Bug::host_made_object ? trap_range_bytes : 0) + word % trap_range_bytes;
      std::memcpy(functor + at, &trap, sizeof trap);
    } else if (!is_virtual_table(word)) {
      host_addresses.functors_constants.push_back(word);
    }
  }
}

bool check_static_access(AccessType type, const Access& access) {
  const Quiet quiet;
  check_trap(access.address, access.code);
  const Static data = static_data_at(access.address);
  // A kernel may refer to a constant that it names, but not to one whose address the host gave it.
  if (data == Static::variable ||
      std::ranges::count(host_addresses.functors_constants, reinterpret_cast<std::uintptr_t>(access.address)) != 0)
    report({.bug = Bug::kernel_touches_static, .type = type, .code = access.code});
  return data != Static::none;
}

void check_loaded_address(const Allocation& allocation, const Access& access, std::uintptr_t word) {
  if (const auto bug = bug_of_using(word))
    report({.bug = *bug, .allocation = &allocation, .address = access.address, .code = access.code});
}

void check_trap(const void* address, const void* code) {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - first_trap();
  if (offset >= 2 * trap_range_bytes) return;
  // No stack can be followed from a trap that has been called.
  const bool is_function = offset < trap_range_bytes;
  report({.bug = is_function ? Bug::host_function_pointer : Bug::host_made_object,
          .code = code,
          .action = "makes the call",
          .culprit = is_function ? current.operation->launch : nullptr});
}

void note_stored_address(std::uintptr_t word) {
  const Quiet quiet;
  if (bug_of_using(word)) host_addresses.taken_by_kernels.insert(word);
}

}  // namespace granum::detail::checked

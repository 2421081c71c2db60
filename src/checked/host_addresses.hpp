// Finds kernels that use the host's addresses of globals, functions and virtual tables. A GPU has its own copies of
// constants and code, so such an address is good only if a kernel took it.
#pragma once

#include <cstring>
#include <utility>

#include "checked/allocation.hpp"
#include "checked/images.hpp"

namespace granum::detail::checked {

// Looks for the host's addresses in the kernel's copy of its functor. Loads from there are not checked, so it replaces
// those of functions and virtual tables by traps.
void screen_functor(char* functor, std::size_t bytes);

// For an address outside the arena. Returns false if it is not in the program or a library.
bool check_static_access(AccessType type, const Access& access);

// For a load of a word from a View.
void check_loaded_address(const Allocation& allocation, const Access& access, std::uintptr_t word);
[[gnu::always_inline]] inline void check_loaded_word(const Allocation& allocation, const Access& access) {
  std::uintptr_t word = 0;
  std::memcpy(&word, access.address, sizeof word);
  if (may_be_address(word)) [[unlikely]]
    check_loaded_address(allocation, Access(access), word);
}
// Reports a use of the address if it is one of those traps.
void check_trap(const void* address, const void* code);

// A hook is called before its store and is not given the value. So each store is looked at during the next, and the
// last at the end of the kernel.
[[gnu::visibility("hidden")]] inline Window last_store = {};
void note_stored_address(std::uintptr_t word);
[[gnu::always_inline]] inline void note_store(Window next) {
  const Window store = std::exchange(last_store, next);
  for (std::size_t at = 0; at + sizeof(void*) <= store.bytes; at += sizeof(void*)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, store.start + at, sizeof word);
    if (may_be_address(word)) [[unlikely]]
      note_stored_address(word);
  }
}

}  // namespace granum::detail::checked

// Finds a local variable that a nested parallel_for changes, and that the team then uses as if it were shared.
//
// Each thread has its own copy, which is right if each goes on to use its own, as in a team_reduce. It is a finding if
// other threads changed theirs and never read it, while the first thread reads its own: in a `single`, or anywhere if
// the loop added to it.
#pragma once

#include "checked/stamp.hpp"

namespace granum::detail::checked {

// Whether the running kernel has had such a loop, and whether one has changed a variable that it captured.
[[gnu::visibility("hidden")]] inline bool watches_local_writes = false;
[[gnu::visibility("hidden")]] inline bool watches_local_reads = false;

void note_local_read(const char* address, std::size_t bytes, const void* code);
void note_local_write(const char* address, std::size_t bytes, const void* code);

// For an access to a kernel's own stacks.
[[gnu::always_inline]] inline void on_local_access(AccessType type, const Access& access) {
  if (is_read(type) ? watches_local_reads : watches_local_writes) [[unlikely]]
    (is_read(type) ? note_local_read : note_local_write)(access.address, access.bytes, access.code);
}

// Call these when all the threads of a team have finished it, and at the end of a kernel.
void judge_locals();
void forget_locals();

}  // namespace granum::detail::checked

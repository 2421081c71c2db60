// Follows the variables that the bodies of nested loops capture by reference.
#include "checked/partial_locals.hpp"

#include <algorithm>
#include <cstring>

#include "checked/block.hpp"
#include "checked/quiet.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {
namespace {

// A captured variable is known across threads by its loop, and by the place of its address in the loop's body.
struct Variable {
  const void* loop;
  std::size_t offset;
  const void* written_at = nullptr;
  bool is_added_to = false;
  // What the threads of the running team have done with theirs.
  bool others_changed_it = false;
  bool others_read_it = false;
  const void* first_read_it_at = nullptr;
};

// One thread's copy.
struct Copy {
  const char* address;
  Variable* variable;
  bool is_first;  // whether the thread is the first of those that share the loop
  int depth;      // of the loop
};

// Variables beyond these counts go unwatched.
Variable variables[32];
std::size_t variable_count = 0;

struct ThreadLocals {
  const NestedLoop* loop;
  int singles;
  const char* last_reads[8];  // unoptimized code reads the loop's body again between reading a sum and writing it
  unsigned reads;
  Copy copies[8];
  std::size_t copy_count;
};
ThreadLocals thread_locals[max_block_threads];

ThreadLocals& own_locals() { return thread_locals[running_thread().number]; }

const char* captured_address(const NestedLoop& loop, std::size_t offset) {
  const char* address = nullptr;
  std::memcpy(&address, loop.body.start + offset, sizeof address);
  return address;
}

void drop_copies_in(ThreadLocals& locals, Window bytes) {
  for (std::size_t i = locals.copy_count; i-- > 0;)
    if (bytes.holds(locals.copies[i].address)) locals.copies[i] = locals.copies[--locals.copy_count];
}

bool is_first_in(const NestedLoop& loop) {
  return (!loop.spans_threads || running_thread().y == 0) && (!loop.spans_lanes || running_thread().x == 0);
}

void watch_copy(ThreadLocals& locals, const NestedLoop& loop, Variable& variable) {
  const char* const address = captured_address(loop, variable.offset);
  drop_copies_in(locals, {address, 1});
  if (locals.copy_count < std::size(locals.copies))
    locals.copies[locals.copy_count++] = {address, &variable, is_first_in(loop), loop.depth};
}

Variable* variable_written(const NestedLoop& loop, const char* address) {
  for (std::size_t offset = 0; offset + sizeof address <= loop.body.bytes; offset += sizeof address) {
    if (captured_address(loop, offset) != address) continue;
    for (std::size_t i = 0; i < variable_count; ++i)
      if (variables[i].loop == loop.code && variables[i].offset == offset) return &variables[i];
    return variable_count < std::size(variables) ? &(variables[variable_count++] = {loop.code, offset}) : nullptr;
  }
  return nullptr;
}

}  // namespace

NestedLoop::NestedLoop(const void* functor, std::size_t bytes, bool by_threads, bool by_lanes) noexcept
    : body{static_cast<const char*>(functor), bytes},
      code(__builtin_return_address(0)),
      spans_threads(by_threads),
      spans_lanes(by_lanes),
      outer(std::exchange(own_locals().loop, this)),
      depth(outer != nullptr ? outer->depth + 1 : 0) {
  watches_local_writes = true;
  // The loop's own reads of a variable say nothing about its earlier rounds.
  for (std::size_t i = 0; i < variable_count; ++i)
    if (variables[i].loop == code) drop_copies_in(own_locals(), {captured_address(*this, variables[i].offset), 1});
}

NestedLoop::~NestedLoop() {
  ThreadLocals& locals = own_locals();
  locals.loop = outer;
  for (std::size_t i = 0; i < variable_count; ++i)
    if (variables[i].loop == code) watch_copy(locals, *this, variables[i]);
}

SingleScope::SingleScope() noexcept { ++own_locals().singles; }
SingleScope::~SingleScope() { --own_locals().singles; }

void note_local_write(const char* address, std::size_t bytes, const void* code) {
  if (context.quiet) return;
  ThreadLocals& locals = own_locals();
  drop_copies_in(locals, {address, bytes});
  for (const NestedLoop* loop = locals.loop; loop != nullptr; loop = loop->outer) {
    Variable* const variable = variable_written(*loop, address);
    if (variable == nullptr) continue;
    watches_local_reads = true;
    variable->written_at = code;
    variable->is_added_to |= std::count(locals.last_reads, std::end(locals.last_reads), address) != 0;
    variable->others_changed_it |= !is_first_in(*loop);
  }
  std::replace(locals.last_reads, std::end(locals.last_reads), address, static_cast<const char*>(nullptr));
}

void note_local_read(const char* address, std::size_t bytes, const void* code) {
  if (context.quiet) return;
  ThreadLocals& locals = own_locals();
  locals.last_reads[locals.reads++ % std::size(locals.last_reads)] = address;
  for (std::size_t i = 0; i < locals.copy_count; ++i) {
    const Copy& copy = locals.copies[i];
    if (!Window{address, bytes}.holds(copy.address)) continue;
    const bool in_later_loop = locals.loop != nullptr && locals.loop->depth >= copy.depth;
    if (!copy.is_first)
      copy.variable->others_read_it = true;
    else if (!in_later_loop && (locals.singles > 0 || copy.variable->is_added_to))
      copy.variable->first_read_it_at = code;
  }
}

void judge_locals() {
  if (!watches_local_reads) return;
  const Quiet quiet;
  for (Variable& variable : std::span(variables, variable_count)) {
    if (variable.first_read_it_at != nullptr && variable.others_changed_it && !variable.others_read_it)
      report({.bug = Bug::partial_local,
              .code = variable.first_read_it_at,
              .action = "reads only the first thread's copy",
              .culprit = current.operation->launch,
              .other = {current.operation->launch, variable.written_at},
              .other_action = "changed each thread's copy"});
    variable = {variable.loop, variable.offset, variable.written_at, variable.is_added_to};
  }
  for (ThreadLocals& locals : std::span(thread_locals, block.size)) locals.copy_count = 0;
}

void forget_locals() {
  watches_local_writes = watches_local_reads = false;
  variable_count = 0;
}

}  // namespace granum::detail::checked

// Lets kernels use the memory that they get from new and malloc, as a GPU's do.
#include <cstdlib>
#include <new>

#include "checked/checked.hpp"
#include "checked/quiet.hpp"
#include "checked/source_lines.hpp"

namespace granum::detail::checked {
namespace {

void* allocate_on_heap(std::size_t bytes, const void* code) {
  void* const data = std::malloc(bytes);
  if (data == nullptr || !in_kernel() || context.quiet) return data;
  const Quiet quiet;
  // The standard containers do not work on a GPU, so their memory stays the host's.
  if (const CallStack& frames = frames_at(code); frames.empty() || !is_standard_library(frames[0])) admit(data, bytes);
  return data;
}

}  // namespace

// checked_copies.hpp sends an instrumented file's calls here.
extern "C" void* granum_checked_malloc(std::size_t bytes) {
  return allocate_on_heap(bytes, __builtin_return_address(0));
}

extern "C" void granum_checked_free(void* data) {
  if (in_kernel() && !context.quiet) {
    const Quiet quiet;
    expel(data);
  }
  std::free(data);
}

}  // namespace granum::detail::checked

// They are weak so that a program can have its own. The standard library's other forms call these.
[[gnu::weak]] void* operator new(std::size_t bytes) {
  while (true) {
    if (void* data = granum::detail::checked::allocate_on_heap(bytes != 0 ? bytes : 1, __builtin_return_address(0)))
      return data;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

[[gnu::weak]] void operator delete(void* data) noexcept { granum::detail::checked::granum_checked_free(data); }
[[gnu::weak]] void operator delete(void* data, std::size_t) noexcept { ::operator delete(data); }

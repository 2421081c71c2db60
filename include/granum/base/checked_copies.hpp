// Sends a file's memcpy, memmove and memset to Checked. Every file of a Checked program includes this before all else.
#pragma once

// The compiler counts on ThreadSanitizer to intercept these. This sends only this file's calls to our own.
asm(".set memcpy, __tsan_memcpy\n.set memmove, __tsan_memmove\n.set memset, __tsan_memset");

// g++ expands a builtin of known size after it has instrumented the file, unless that size is one word's. The standard
// library's algorithms call the builtins by name.
#ifndef __clang__
extern "C" {
void* __tsan_memcpy(void*, const void*, __SIZE_TYPE__);
void* __tsan_memmove(void*, const void*, __SIZE_TYPE__);
void* __tsan_memset(void*, int, __SIZE_TYPE__);
}

#define GRANUM_WATCHED_BUILTIN(name, Source)                                                        \
  [[gnu::always_inline, gnu::artificial]] inline void* granum_watched_##name(void* to, Source from, \
                                                                             __SIZE_TYPE__ bytes) { \
    const bool is_word = __builtin_constant_p(bytes) && bytes <= 8 && (bytes & (bytes - 1)) == 0;   \
    return is_word ? __builtin_##name(to, from, bytes) : __tsan_##name(to, from, bytes);            \
  }
GRANUM_WATCHED_BUILTIN(memcpy, const void*)
GRANUM_WATCHED_BUILTIN(memmove, const void*)
#undef GRANUM_WATCHED_BUILTIN

#define __builtin_memcpy(...) granum_watched_memcpy(__VA_ARGS__)
#define __builtin_memmove(...) granum_watched_memmove(__VA_ARGS__)
#define __builtin_memset(...) __tsan_memset(__VA_ARGS__)
#endif

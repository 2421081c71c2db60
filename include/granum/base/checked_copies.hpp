// Sends a file's memcpy, memmove, memset, malloc and free to Checked. Every file of a Checked program includes this
// first.
#pragma once

// The compiler does not instrument these calls, because ThreadSanitizer would intercept them. The aliases redirect only
// the calls in this file, so libraries that are built without Checked keep the C library's functions.
#ifdef __APPLE__
#define GRANUM_REDIRECT(name, target) asm(".set _" #name ", _" #target)
#else
#define GRANUM_REDIRECT(name, target) asm(".set " #name ", " #target)
#endif
GRANUM_REDIRECT(memcpy, __tsan_memcpy);
GRANUM_REDIRECT(memmove, __tsan_memmove);
GRANUM_REDIRECT(memset, __tsan_memset);
GRANUM_REDIRECT(malloc, granum_checked_malloc);
GRANUM_REDIRECT(free, granum_checked_free);
#undef GRANUM_REDIRECT

// The standard library's algorithms call __builtin_memcpy and its relatives by name. g++ expands such a call of known
// size only after it has instrumented the file, so Checked would miss the accesses. A copy of one word is the
// exception: it becomes an ordinary load and store in time.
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

// Copying and filling adjacent host memory at the speed of memcpy and memset, down to one cache line.
#pragma once

#include <cstddef>
#include <cstdint>

namespace granum::detail::host {

// A cache line as one value, which moves in the widest registers that the build allows.
using Line [[gnu::vector_size(64), gnu::aligned(1), gnu::may_alias]] = std::uint64_t;

// Up to here a few inline moves beat a call. Beyond, the C library knows the CPU better than the build's flags do.
#ifdef __AVX512F__
inline constexpr std::size_t longest_inline_copy = 1024;
#else
inline constexpr std::size_t longest_inline_copy = 256;
#endif
inline constexpr std::size_t longest_inline_fill = 4 * sizeof(Line);
inline constexpr std::size_t fill_lookahead = 1024;

// The runs are the same or do not overlap.
[[gnu::always_inline]] inline void copy_run(void* to, const void* from, std::size_t bytes) {
  if (bytes >= sizeof(Line) && bytes <= longest_inline_copy) {
    const auto copy_line = [=](std::size_t at) {
      *reinterpret_cast<Line*>(static_cast<char*>(to) + at) =
          *reinterpret_cast<const Line*>(static_cast<const char*>(from) + at);
    };
    // The last line may overlap the one before it.
    for (std::size_t at = 0; at < bytes - sizeof(Line); at += sizeof(Line)) copy_line(at);
    copy_line(bytes - sizeof(Line));
  } else if (bytes != 0) {
    __builtin_memmove(to, from, bytes);
  }
}

// Repeats `word` over more than longest_inline_fill bytes. The length is a multiple of the word's period.
void fill_long_run(char* to, std::uint64_t word, std::size_t bytes);

[[gnu::always_inline]] inline void fill_line(char* to, std::uint64_t word) {
  *reinterpret_cast<Line*>(to) = Line{word, word, word, word, word, word, word, word};
}

[[gnu::always_inline]] inline void fill_lines(char* to, std::uint64_t word, std::size_t bytes) {
  if (bytes <= longest_inline_fill) {
    // The next rows most often follow, and stores alone would fetch their lines one at a time.
    __builtin_prefetch(to + fill_lookahead);
    __builtin_prefetch(to + fill_lookahead + bytes / 2);
    // Two or four lines, which may overlap.
    fill_line(to, word);
    if (bytes > 2 * sizeof(Line)) {
      fill_line(to + sizeof(Line), word);
      fill_line(to + bytes - 2 * sizeof(Line), word);
    }
    if (bytes > sizeof(Line)) fill_line(to + bytes - sizeof(Line), word);
  } else if (bytes <= longest_inline_copy) {
    for (std::size_t at = 0; at < bytes - 2 * sizeof(Line); at += 2 * sizeof(Line)) {
      fill_line(to + at, word);
      fill_line(to + at + sizeof(Line), word);
    }
    fill_line(to + bytes - 2 * sizeof(Line), word);
    fill_line(to + bytes - sizeof(Line), word);
  } else if (word == (word << 8 | word >> 56)) {
    __builtin_memset(to, static_cast<unsigned char>(word), bytes);
  } else {
    fill_long_run(to, word, bytes);
  }
}

// T is trivially copyable.
template <class T>
[[gnu::always_inline]] inline void fill_run(T* to, const T& given, std::size_t count) {
  const T value = given;
  if constexpr (sizeof(std::uint64_t) % sizeof(T) == 0) {
    if (const std::size_t bytes = count * sizeof(T); bytes >= sizeof(Line)) {
      std::uint64_t word = 0;
      for (std::size_t at = 0; at < sizeof word; at += sizeof(T))
        __builtin_memcpy(reinterpret_cast<char*>(&word) + at, &value, sizeof(T));
      return fill_lines(reinterpret_cast<char*>(to), word, bytes);
    }
  }
  for (std::size_t i = 0; i < count; ++i) to[i] = value;
}

}  // namespace granum::detail::host

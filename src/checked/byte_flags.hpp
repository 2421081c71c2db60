// Two flags for each byte: whether it was ever written, and whether another side of its View has a newer value.
#pragma once

#include "checked/arena.hpp"

namespace granum::detail::checked {

// A write sets a byte's flags to just `written_flag`.
inline constexpr char written_flag = 1;
inline constexpr char stale_flag = 2;  // mirrors.cpp uses the higher bits of a stale byte too

// Makes the allocation's flags valid. Call this before changing some of them.
void enable_flags(Allocation& allocation);

void mark_written(Allocation& allocation, const char* address, std::size_t bytes);
// Also overwrites the bytes with a poison value.
void mark_unwritten(Allocation& allocation, char* address, std::size_t bytes);
void clear_stale(const char* address, std::size_t bytes);
bool has_flag(const char* address, std::size_t bytes, char flag);

// Whether none of the bytes was ever written.
bool is_unwritten(const Allocation& allocation, const char* address, std::size_t bytes);

// Reports a read of stale or unwritten bytes.
void check_written(const Allocation& allocation, const Access& access);

}  // namespace granum::detail::checked

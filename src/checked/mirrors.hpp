// Finds stale data. Without a GPU, a View and its create_mirror_view, or the sides of a DualView, are one array. So a
// read of one side is a finding exactly when it gives another value than that one array would hold.
//
// A write to one side marks those bytes of the others as stale. The true value of a stale byte is in a side where it is
// not stale. If there is none, because that side was freed or overwritten from a stale one, it has been set aside.
#pragma once

#include "checked/arena.hpp"

namespace granum::detail::checked {

// The functions in this file take allocations that are mirrored.

// Call this before the bytes are written.
void outdate_other_sides(Allocation& written, const Access& access);
// Makes the bytes current on all sides, where it is not known which side was written last.
void forget_staleness(const Allocation& side, const char* address, std::size_t bytes);

// These return false after a finding. A load passes unless all its bytes are stale, because a kernel may load a whole
// struct and use only the fields that the host has left alone.
bool check_load_is_fresh(const Allocation& side, const Access& access);
bool check_copy_is_fresh(const Allocation& side, const Access& access,
                         const std::shared_ptr<const Launch>& mpi_call = {});

// Whether the plan copies between two sides of one array, and so would do nothing without a GPU.
bool is_sync(const CopyPlan& plan);
// These enclose such a copy.
void begin_sync(const CopyPlan& plan);
void end_sync(const CopyPlan& plan);

// Call this before the allocation is freed.
void unpair(Allocation& side);

}  // namespace granum::detail::checked

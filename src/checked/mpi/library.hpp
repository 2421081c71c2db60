// The MPI library that the program has linked, found at run time so that building Granum needs none.
//
// Every argument of an MPI function is an integer or a pointer, so a Word can carry any. Handles are pointers in Open
// MPI, and ints in MPICH and the libraries that derive from it. Calls to any other library pass unchecked.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <vector>

#include <granum/backend/checked/hooks.hpp>

namespace granum::detail::checked::mpi {

using Word = std::uintptr_t;

// Does nothing, but a call makes the linker keep the wrappers.
void keep_wrappers();

// What differs between the libraries.
struct Abi {
  std::size_t handle_bytes;
  int null_process;
  int cartesian_topology;
  Word self_communicator;
};
// Null if the library is of neither family.
const Abi* abi();

// The handle that an argument holds, and the one at `index` of an array.
Word handle_from(Word argument);
Word handle_at(const char* array, int index);

// The ranks that a collective call concerns.
struct Group {
  int rank = -1;
  int size = 0;  // 0 for an intercommunicator, whose buffers are not checked
};
Group group_of(Word communicator);
struct Neighbours {
  int sources = 0;
  int destinations = 0;
};
Neighbours neighbours_in(Word communicator);

std::ptrdiff_t extent_of(Word type);
// Appends the bytes that `count` items of the type take at `address`.
void add_spans(std::vector<Window>& spans, const char* address, std::ptrdiff_t count, Word type);

}  // namespace granum::detail::checked::mpi

// One intercepted call of an MPI function, and the ways in which such calls start and complete exchanges.
#pragma once

#include <array>

#include "checked/mpi/exchange.hpp"

namespace granum::detail::checked::mpi {

// No function that is wrapped has more arguments. The words beyond a function's own are passed on and never used.
inline constexpr int most_arguments = 13;

struct Call {
  int number(int position) const { return static_cast<int>(words[position]); }
  template <class T = char>
  const T* pointer(int position) const {
    return reinterpret_cast<const T*>(words[position]);  // NOLINT(performance-no-int-to-ptr)
  }
  // Calls the library's function, or that of a tool which wraps it too.
  int forward() const;

  const char* name;
  void* next;
  std::array<Word, most_arguments> words;
};

// Adds the call's buffers to the exchange.
using Buffers = void (*)(const Call& call, Exchange& exchange);

// Each of these makes the call and returns its result. Their integers are positions of arguments.

int blocking(const Call& call, Buffers buffers);
int nonblocking(const Call& call, Buffers buffers, int request);
int persistent(const Call& call, Buffers buffers, int request);
int one_sided(const Call& call, Buffers buffers, int target, int window);

int start_requests(const Call& call, int count, const char* requests);
int free_request(const Call& call);
// The call tells which of the requests are complete: all if `flag` is null or set, or else `done` of them, at
// `indices`.
struct Outcome {
  const int* flag = nullptr;
  const int* indices = nullptr;
  const int* done = nullptr;  // null for one
};
int complete_requests(const Call& call, int count, const char* requests, Outcome outcome);
// With no `target`, completes the transfers to all.
int complete_window(const Call& call, int window, int target = -1);

}  // namespace granum::detail::checked::mpi

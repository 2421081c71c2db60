// A join that a kernel cannot call would leave a sum in its place.
// expect: the functor's join is not const
#include <Kokkos_Core.hpp>

struct Largest {
  void operator()(int i, int& most) const { join_into(most, i); }
  void join(int& into, const int& from) { join_into(into, from); }
  static void join_into(int& into, int from) { into = into < from ? from : into; }
};

void misuse(int& most) { Kokkos::parallel_reduce(10, Largest(), most); }

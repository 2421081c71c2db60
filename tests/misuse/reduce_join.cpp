// A join that is not const is no hook, and this value cannot be added.
// expect: the functor needs a const or static
#include <Kokkos_Core.hpp>

struct Largest {
  struct value_type {
    int most;
  };
  void join(value_type& into, const value_type& from) { into.most = Kokkos::max(into.most, from.most); }
  void operator()(int i, value_type& value) const { value.most = Kokkos::max(value.most, i); }
};

void misuse(Largest::value_type& result) { Kokkos::parallel_reduce(10, Largest(), result); }

// Which members of a functor or reducer are its init, join and final. The expectations are those of Kokkos 5.0.2.
#include "support/team_shapes.hpp"

// Named, or nvcc would object to the members that must never be called.
namespace hooks_test {

using Kokkos::RangePolicy;
using Kokkos::View;

struct HookTag {};

// Any of these, if called, would spoil a sum.
struct ByValue {
  KOKKOS_FUNCTION void init(long) const { Kokkos::abort("init was called"); }
  KOKKOS_FUNCTION void join(long& into, long) const { into = -1; }
  KOKKOS_FUNCTION void final(const long&) const { Kokkos::abort("final was called"); }
};
struct NotConst {
  KOKKOS_FUNCTION void init(long& value) { value = -1; }
  KOKKOS_FUNCTION void join(long& into, const long&) { into = -1; }
  KOKKOS_FUNCTION void final(long& value) { value = -1; }
};
struct Returning {
  KOKKOS_FUNCTION long init(long& value) const { return value = -1; }
  KOKKOS_FUNCTION long join(long& into, const long&) const { return into = -1; }
  KOKKOS_FUNCTION long final(long& value) const { return value = -1; }
};
struct OtherParameters {
  KOKKOS_FUNCTION void init(long& value, int = 0) const { value = -1; }
  KOKKOS_FUNCTION void join(long& into, long&) const { into = -1; }
  KOKKOS_FUNCTION void final(HookTag, long& value) const { value = -1; }
};
struct Spoil {
  KOKKOS_FUNCTION void operator()(long& value, long = 0) const { value = -1; }
};
struct DataMembers {
  Spoil init, join, final;
};

// These make a maximum, which `final` doubles.
struct Plain {
  KOKKOS_FUNCTION void init(long& value) const noexcept { value = -7; }
  KOKKOS_FUNCTION void init(int, int) const {}
  KOKKOS_FUNCTION static void join(long& into, const long& from) { into = Kokkos::max(into, from); }
  template <class T>
  KOKKOS_FUNCTION void final(T& value) const {
    value *= 2;
  }
};
struct Tagged {
  KOKKOS_FUNCTION void init(HookTag, long& value) const { value = -7; }
  KOKKOS_FUNCTION static void join(const HookTag&, long& into, const long& from) { into = Kokkos::max(into, from); }
  KOKKOS_FUNCTION void final(const HookTag&, long& value) const { value *= 2; }
};

template <class Members>
struct Counting : Members {
  KOKKOS_FUNCTION void operator()(int, long& sum) const { ++sum; }
};
template <class Members>
struct TaggedCounting : Members {
  KOKKOS_FUNCTION void operator()(HookTag, int, long& sum) const { ++sum; }
  KOKKOS_FUNCTION void operator()(HookTag, int, long& sum, bool) const { ++sum; }
};
template <class Members>
struct ScanCounting : Members {
  KOKKOS_FUNCTION void operator()(int, long& sum, bool) const { ++sum; }
};
template <class Members>
struct FindsLargest : Members {
  KOKKOS_FUNCTION void operator()(int i, long& most) const { most = Kokkos::max<long>(most, i % 5 - 6); }
  KOKKOS_FUNCTION void operator()(HookTag, int i, long& most) const { (*this)(i, most); }
};

constexpr int hook_items = 20000;

template <class Policy, class Functor>
long reduced(const Functor& functor) {
  long result = 0;
  Kokkos::parallel_reduce(Policy(0, hook_items), functor, result);
  return result;
}

template <class Exec, class... Members>
void expect_plain_sums() {
  EXPECT_THAT(std::vector{reduced<RangePolicy<Exec>>(Counting<Members>())...}, testing::Each(hook_items));
}

TEST_EVERY_SPACE(Hooks, OtherSignaturesAndDataMembersAreLeftAlone) {
  expect_plain_sums<Exec, ByValue, NotConst, Returning, OtherParameters, DataMembers, Tagged>();
}

TEST_EVERY_SPACE(Hooks, AKernelTakesThoseOfItsOwnTag) {
  using WithTag = RangePolicy<Exec, HookTag>;
  EXPECT_EQ(reduced<RangePolicy<Exec>>(FindsLargest<Plain>()), -4);
  EXPECT_EQ(reduced<WithTag>(FindsLargest<Tagged>()), -4);
  EXPECT_EQ(reduced<WithTag>(TaggedCounting<Plain>()), hook_items);
  long total = 0;
  Kokkos::parallel_scan(WithTag(0, hook_items), TaggedCounting<Plain>(), total);
  EXPECT_EQ(total, hook_items);
}

TEST_EVERY_SPACE(Hooks, ANestedReductionTakesThemAndANestedScanDoesNot) {
  test::expect_in_every_team<Exec>(KOKKOS_LAMBDA(const test::Member<Exec>& team) {
    long most = 0;
    long sum = 0;
    long total = 0;
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, 50), FindsLargest<Plain>(), most);
    Kokkos::parallel_reduce(Kokkos::TeamVectorRange(team, 50), Counting<DataMembers>(), sum);
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, 50), ScanCounting<Plain>(), total);
    return most == -4 && sum == 50 && total == 50;
  });
}

struct SumWithDataMembers {
  using reducer = SumWithDataMembers;
  using value_type = long;
  using result_view_type = View<long, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  KOKKOS_FUNCTION void join(long& into, const long& from) const { into += from; }
  KOKKOS_FUNCTION long& reference() const { return *result; }
  result_view_type view() const { return result_view_type(result); }

  long* result;
  Spoil init = {}, final = {};
};

TEST_EVERY_SPACE(Hooks, AReducersDataMembersAreLeftAlone) {
  long sum = 0;
  Kokkos::parallel_reduce(RangePolicy<Exec>(0, hook_items), Counting<Spoil>(), SumWithDataMembers{&sum});
  EXPECT_EQ(sum, hook_items);
}

}  // namespace hooks_test

// Runs one call of an algorithm three ways, by std::, by an instance and by a team, and compares all that it leaves.
#pragma once

#include <Kokkos_Functional.hpp>
#include <Kokkos_StdAlgorithms.hpp>
#include <algorithm>
#include <numeric>

#include "support/team_shapes.hpp"
#include "support/vectors.hpp"

namespace like_std {

using Number = std::uint32_t;
using Result = Kokkos::Array<long, 2>;

// Five ranges in one array. `sought` is a short piece of `a`, and `b` starts like `a`.
template <class It>
struct Ranges {
  KOKKOS_FUNCTION Ranges(It first, long size)
      : n(size),
        a(first),
        a_end(a + n),
        b(a_end),
        b_end(b + n),
        out(b_end),
        out_end(out + n),
        other_out(out_end),
        sought(a + n / 2),
        sought_end(sought + (n < 8 ? n / 2 : 3)) {}

  long n;
  It a, a_end, b, b_end, out, out_end, other_out, sought, sought_end;
};

// In `call, PlaceIn{a}`, turns whatever the call returns into a Result. The built-in comma does that for void.
template <class It>
struct PlaceIn {
  template <class T>
  KOKKOS_FUNCTION friend Result operator,(const T& result, const PlaceIn& array) {
    if constexpr (requires { result.second; })
      return {result.first - array.first, result.second - array.first};
    else if constexpr (std::is_same_v<T, It>)
      return {result - array.first, 0};
    else if constexpr (std::is_arithmetic_v<T>)
      return {static_cast<long>(result), 0};
    else
      return array;
  }
  KOKKOS_FUNCTION operator Result() const { return {}; }
  It first;
};

enum class Data { mixed, sorted, nearly_sorted, constant };

inline std::vector<Number> make_numbers(long n, Data data) {
  auto numbers = test::noisy_vector(4 * n, n, [&](Number x) { return data == Data::constant ? 3 : x % 7; });
  if (data != Data::mixed) std::sort(numbers.begin(), numbers.begin() + n);
  if (data == Data::nearly_sorted && n > 0) numbers[n - 1 - n / 5] = 1;
  std::copy_n(numbers.begin(), n - n / 3, numbers.begin() + n);
  return numbers;
}

// The part of `a` whose values the standard leaves open.
enum class Open { nothing, after_result, before_result };

template <class Exec>
using Strided = Kokkos::View<Number*, Kokkos::LayoutStride, Exec>;

template <class Exec, class Case>
Result by_instance(const Strided<Exec>& view, const Kokkos::TeamPolicy<Exec>*) {
  return Case::by_instance(Exec(), Ranges(Kokkos::Experimental::begin(view), view.extent(0) / 4));
}

template <class Exec, class Case>
Result by_team(const Strided<Exec>& view, const Kokkos::TeamPolicy<Exec>* shape) {
  const Kokkos::View<Result, Exec> result("result");
  Kokkos::parallel_for(
      *shape, KOKKOS_LAMBDA(const test::Member<Exec>& team) {
        const Result mine = Case::by_team(team, Ranges(Kokkos::Experimental::begin(view), view.extent(0) / 4));
        if (team.team_rank() == team.team_size() - 1) Kokkos::single(Kokkos::PerThread(team), [&] { result() = mine; });
      });
  return test::value_of(result);
}

// Function pointers, so that the comparison is compiled once.
template <class Exec>
struct Ways {
  using Run = Result (*)(const Strided<Exec>&, const Kokkos::TeamPolicy<Exec>*);
  Result (*by_std)(const Ranges<Number*>&);
  Run by_instance;
  Run by_team;
  Open open;
};

template <class Exec>
void compare(const Ways<Exec>& ways, long n, Data data, int stride, const Kokkos::TeamPolicy<Exec>* shape) {
  SCOPED_TRACE(testing::Message() << n << " elements of kind " << static_cast<int>(data) << ", stride " << stride
                                  << ", team size " << (shape != nullptr ? shape->team_size() : 0));
  constexpr Number gap = 99;
  auto expected = make_numbers(n, data);
  std::vector<Number> spread(4 * n * stride, gap);
  for (long i = 0; i < 4 * n; ++i) spread[i * stride] = expected[i];
  const auto memory = test::to_view<Exec>(spread);

  const Result right = ways.by_std({expected.data(), n});
  const Result result = (shape != nullptr ? ways.by_team : ways.by_instance)(
      Strided<Exec>(memory.data(), Kokkos::LayoutStride(4 * n, stride)), shape);
  ASSERT_EQ(std::pair(result[0], result[1]), std::pair(right[0], right[1]));
  spread = test::to_vector(memory);
  for (long at = 0; at < 4 * n * stride; ++at) {
    const long i = at / stride;
    const bool is_open = ways.open != Open::nothing && i < n && (i < right[0]) == (ways.open == Open::before_result);
    if (at % stride == 0 ? is_open || spread[at] == expected[i] : spread[at] == gap) continue;
    FAIL() << "position " << at << " holds " << spread[at];
  }
}

template <class Exec>
void compare_all(const Ways<Exec>& ways) {
  const auto shapes = test::team_shapes<Exec>(1);
  std::size_t turn = 0;
  for (const Data data : {Data::mixed, Data::sorted, Data::nearly_sorted, Data::constant}) {
    for (const long n : {0, 1, 2, 37, 301}) {
      const int stride = 1 + static_cast<int>(turn % 2) * 2;
      compare<Exec>(ways, n, data, stride, nullptr);
      compare<Exec>(ways, n, data, stride, &shapes[turn++ % shapes.size()]);
    }
  }
  compare<Exec>(ways, test::large<Exec>, Data::mixed, 1, nullptr);
  compare<Exec>(ways, test::large<Exec>, Data::nearly_sorted, 2, nullptr);
}

struct IsSmall {
  KOKKOS_FUNCTION bool operator()(Number x) const { return x < 4; }
};
struct SameParity {
  KOKKOS_FUNCTION bool operator()(Number x, Number y) const { return x % 2 == y % 2; }
};
struct Triple {
  KOKKOS_FUNCTION Number operator()(Number x) const { return 3 * x; }
};
struct Increment {
  KOKKOS_FUNCTION void operator()(Number& x) const { ++x; }
};
struct Eight {
  KOKKOS_FUNCTION Number operator()() const { return 8; }
};
struct Mix {
  KOKKOS_FUNCTION Number operator()(Number x, Number y) const { return 10 * x + y; }
};
// Associative and commutative, and 0 is not its identity.
struct SumAndOne {
  KOKKOS_FUNCTION Number operator()(Number x, Number y) const { return x + y + 1; }
};
// Associative, but not commutative.
struct LastOdd {
  KOKKOS_FUNCTION Number operator()(Number x, Number y) const { return y % 2 == 1 ? y : x; }
};

}  // namespace like_std

// The arguments may name the Ranges `r`. `theirs` is the call of std::.
#define TEST_LIKE_STD_AS(title, open, theirs, name, ...)                                         \
  namespace like_std {                                                                           \
  struct title##_case {                                                                          \
    static Result by_std(const Ranges<Number*>& r) { return theirs, PlaceIn<Number*>{r.a}; }     \
    static Result by_instance(const auto& on, const auto& r) {                                   \
      return Kokkos::Experimental::name(on, __VA_ARGS__), PlaceIn<decltype(r.a)>{r.a};           \
    }                                                                                            \
    KOKKOS_FUNCTION static Result by_team(const auto& on, const auto& r) {                       \
      return Kokkos::Experimental::name(on, __VA_ARGS__), PlaceIn<decltype(r.a)>{r.a};           \
    }                                                                                            \
  };                                                                                             \
  TEST_EVERY_SPACE(LikeStd, title) {                                                             \
    using Case = title##_case;                                                                   \
    compare_all<Exec>({Case::by_std, by_instance<Exec, Case>, by_team<Exec, Case>, Open::open}); \
  }                                                                                              \
  }
#define TEST_LIKE_STD(name, ...) TEST_LIKE_STD_AS(name, nothing, std::name(__VA_ARGS__), name, __VA_ARGS__)
#define TEST_LIKE_STD_BUT(open, name, ...) TEST_LIKE_STD_AS(name, open, std::name(__VA_ARGS__), name, __VA_ARGS__)

// The reducers of extremes and their locations that take the program's own "less".
#pragma once

#include <granum/policy/reducers.hpp>

namespace granum::detail {

template <class Self, class Value, class Scalar, class Index, class Compare, class Space>
class ComparedReducer : public ReducerBase<Self, Value, Space> {
  using Base = ReducerBase<Self, Value, Space>;
  using Locations = Kokkos::reduction_identity<Index>;

 public:
  KOKKOS_FUNCTION ComparedReducer(Value& value, Compare less) : Base(value), less_(less) {}
  KOKKOS_FUNCTION ComparedReducer(const typename Base::result_view_type& view, Compare less)
      : Base(view), less_(less) {}

 protected:
  template <Extreme E, Tie T>
  KOKKOS_FUNCTION static void start(Scalar& best, Index& location) {
    best = E == Extreme::least ? Kokkos::reduction_identity<Scalar>::min() : Kokkos::reduction_identity<Scalar>::max();
    location = nowhere<T>();
  }

  // In another order the identity's value may be no extreme, so its location marks it.
  template <Extreme E, Tie T>
  KOKKOS_FUNCTION void keep(Scalar& best, Index& best_location, const Scalar& value, const Index& location) const {
    const auto beats = [&](const Scalar& a, const Scalar& b) {
      return E == Extreme::least ? less_(a, b) : less_(b, a);
    };
    const bool wins_tie = T == Tie::first ? location < best_location : best_location < location;
    if (location == nowhere<T>()) return;
    if (best_location == nowhere<T>() || beats(value, best) || (wins_tie && !beats(best, value))) {
      best = value;
      best_location = location;
    }
  }

 private:
  template <Tie T>
  KOKKOS_FUNCTION static Index nowhere() {
    return T == Tie::first ? Locations::min() : Locations::max();
  }

  Compare less_;
};

}  // namespace granum::detail

namespace Kokkos {

#define GRANUM_COMPARED_REDUCER(Name, Value, starting, joining)                                                      \
  template <class Scalar, class Index, class Compare, class Space = HostSpace>                                       \
  struct Name : granum::detail::ComparedReducer<Name<Scalar, Index, Compare, Space>,                                 \
                                                Value<std::remove_cv_t<Scalar>, std::remove_cv_t<Index>>,            \
                                                std::remove_cv_t<Scalar>, std::remove_cv_t<Index>, Compare, Space> { \
    using value_type = Value<std::remove_cv_t<Scalar>, std::remove_cv_t<Index>>;                                     \
    using Name::ComparedReducer::ComparedReducer;                                                                    \
    KOKKOS_FUNCTION void init(value_type& value) const {                                                             \
      using namespace granum::detail;                                                                                \
      GRANUM_STRIP_PARENTHESES starting;                                                                             \
    }                                                                                                                \
    KOKKOS_FUNCTION void join(value_type& into, const value_type& from) const {                                      \
      using namespace granum::detail;                                                                                \
      GRANUM_STRIP_PARENTHESES joining;                                                                              \
    }                                                                                                                \
  };                                                                                                                 \
  template <class Scalar, class Index, class Compare, class... P>                                                    \
  KOKKOS_DEDUCTION_GUIDE Name(const View<Value<Scalar, Index>, P...>&, Compare)                                      \
      -> Name<Scalar, Index, Compare, typename ViewTraits<int, P...>::memory_space>;

// clang-format off
GRANUM_COMPARED_REDUCER(MinFirstLocCustomComparator, ValLocScalar,
    (this->template start<Extreme::least, Tie::first>(value.val, value.loc)),
    (this->template keep<Extreme::least, Tie::first>(into.val, into.loc, from.val, from.loc)))
GRANUM_COMPARED_REDUCER(MaxFirstLocCustomComparator, ValLocScalar,
    (this->template start<Extreme::greatest, Tie::first>(value.val, value.loc)),
    (this->template keep<Extreme::greatest, Tie::first>(into.val, into.loc, from.val, from.loc)))
GRANUM_COMPARED_REDUCER(MinMaxFirstLastLocCustomComparator, MinMaxLocScalar,
    (this->template start<Extreme::least, Tie::first>(value.min_val, value.min_loc),
     this->template start<Extreme::greatest, Tie::last>(value.max_val, value.max_loc)),
    (this->template keep<Extreme::least, Tie::first>(into.min_val, into.min_loc, from.min_val, from.min_loc),
     this->template keep<Extreme::greatest, Tie::last>(into.max_val, into.max_loc, from.max_val, from.max_loc)))
// clang-format on
#undef GRANUM_COMPARED_REDUCER

}  // namespace Kokkos

// The built-in reducers.
#pragma once

#include <granum/numerics/reduction_identity.hpp>
#include <granum/view/view.hpp>

namespace granum::detail {

namespace adl_barrier {

// Holds the destination of a reducer's result, which is a scalar or a View.
template <class Self, class Value, class Space>
class ReducerBase {
 public:
  using reducer = Self;
  using value_type = Value;
  using result_view_type = Kokkos::View<value_type, Space>;

  KOKKOS_FUNCTION ReducerBase(value_type& value) : result_(&value), references_scalar_(true) {}
  KOKKOS_FUNCTION ReducerBase(const result_view_type& view) : result_(view), references_scalar_(false) {}

  KOKKOS_FUNCTION value_type& reference() const { return *result_.data(); }
  KOKKOS_FUNCTION result_view_type view() const { return result_; }
  KOKKOS_FUNCTION bool references_scalar() const { return references_scalar_; }

 private:
  result_view_type result_;
  bool references_scalar_;
};

}  // namespace adl_barrier

// Settles a tie between equal values. The lowest integer location wins, so that the result does not depend on how the
// work was shared. A location of another type wins only over that of the identity, which matters where every value
// equals the identity.
template <class Index>
KOKKOS_FUNCTION bool wins_tie(const Index& location, const Index& best_location) {
  if constexpr (std::is_integral_v<Index>)
    return location < best_location;
  else if constexpr (requires { best_location == Kokkos::reduction_identity<Index>::min(); })
    return best_location == Kokkos::reduction_identity<Index>::min();
  else
    return false;
}

enum class Extreme { least, greatest };
// Which location is kept where values are equal.
enum class Tie { any, first, last };

// Keeps the more extreme of two values, with its location.
template <Extreme E, Tie T, class Scalar, class Index>
KOKKOS_FUNCTION void keep_extreme(Scalar& best, Index& best_location, const Scalar& value, const Index& location) {
  bool replace = false;
  if constexpr (E == Extreme::least)
    replace = value < best;
  else
    replace = value > best;
  if (!replace && value == best) {
    if constexpr (T == Tie::any)
      replace = detail::wins_tie(location, best_location);
    else
      replace = T == Tie::first ? location < best_location : best_location < location;
  }
  if (replace) {
    best = value;
    best_location = location;
  }
}

}  // namespace granum::detail

namespace Kokkos {

template <class Scalar, class Index>
struct ValLocScalar {
  Scalar val;
  Index loc;
};
template <class Scalar>
struct MinMaxScalar {
  Scalar min_val;
  Scalar max_val;
};
template <class Scalar, class Index>
struct MinMaxLocScalar {
  Scalar min_val;
  Scalar max_val;
  Index min_loc;
  Index max_loc;
};
template <class Index>
struct FirstLocScalar {
  Index min_loc_true;
};
template <class Index>
struct LastLocScalar {
  Index max_loc_true;
};

// Defines a reducer whose value is one Scalar, with guides that deduce it from a scalar or a View. `exact` tells
// whether its result is the same however the joins are grouped.
#define GRANUM_SCALAR_REDUCER(Name, identity, exact, joining)                                                  \
  template <class Scalar, class Space = HostSpace>                                                             \
  struct Name : granum::detail::ReducerBase<Name<Scalar, Space>, std::remove_cv_t<Scalar>, Space> {            \
    using value_type = std::remove_cv_t<Scalar>;                                                               \
    using Name::ReducerBase::ReducerBase;                                                                      \
    static constexpr bool impl_is_exact = exact;                                                               \
    using impl_commutes = Name;                                                                                \
    KOKKOS_FUNCTION void init(value_type& value) const { value = reduction_identity<value_type>::identity(); } \
    KOKKOS_FUNCTION void join(value_type& into, const value_type& from) const { joining; }                     \
  };                                                                                                           \
  template <class Scalar>                                                                                      \
    requires(!is_view_v<Scalar>)                                                                               \
  KOKKOS_DEDUCTION_GUIDE Name(Scalar&) -> Name<Scalar, HostSpace>;                                             \
  template <class Scalar, class... P>                                                                          \
  KOKKOS_DEDUCTION_GUIDE Name(const View<Scalar, P...>&)                                                       \
      -> Name<Scalar, typename ViewTraits<Scalar, P...>::memory_space>;

// Adds the terms. Like every reducer, it is made from the scalar or View that gets the result.
GRANUM_SCALAR_REDUCER(Sum, sum, false, into += from)
// Multiplies the terms.
GRANUM_SCALAR_REDUCER(Prod, prod, false, into *= from)
// Finds the least term.
GRANUM_SCALAR_REDUCER(Min, min, true, if (from < into) into = from)
// Finds the greatest term.
GRANUM_SCALAR_REDUCER(Max, max, true, if (from > into) into = from)
// Tells whether all terms are true.
GRANUM_SCALAR_REDUCER(LAnd, land, true, into = into && from)
// Tells whether any term is true.
GRANUM_SCALAR_REDUCER(LOr, lor, true, into = into || from)
// Keeps the bits that all terms have.
GRANUM_SCALAR_REDUCER(BAnd, band, true, into = into & from)
// Keeps the bits that any term has.
GRANUM_SCALAR_REDUCER(BOr, bor, true, into = into | from)
#undef GRANUM_SCALAR_REDUCER

// Defines a reducer of one extreme and its location.
#define GRANUM_LOCATION_REDUCER(Name, identity, extreme, tie)                                                         \
  template <class Scalar, class Index, class Space = HostSpace>                                                       \
  struct Name : granum::detail::ReducerBase<Name<Scalar, Index, Space>,                                               \
                                            ValLocScalar<std::remove_cv_t<Scalar>, std::remove_cv_t<Index>>, Space> { \
    using typename Name::ReducerBase::value_type;                                                                     \
    using Name::ReducerBase::ReducerBase;                                                                             \
    KOKKOS_FUNCTION void init(value_type& value) const {                                                              \
      value.val = reduction_identity<std::remove_cv_t<Scalar>>::identity();                                           \
      value.loc = reduction_identity<std::remove_cv_t<Index>>::min();                                                 \
    }                                                                                                                 \
    KOKKOS_FUNCTION void join(value_type& into, const value_type& from) const {                                       \
      granum::detail::keep_extreme<granum::detail::Extreme::extreme, granum::detail::Tie::tie>(into.val, into.loc,    \
                                                                                               from.val, from.loc);   \
    }                                                                                                                 \
  };                                                                                                                  \
  GRANUM_LOCATION_GUIDES(Name, ValLocScalar)

#define GRANUM_LOCATION_GUIDES(Name, Value)                                             \
  template <class Scalar, class Index>                                                  \
  KOKKOS_DEDUCTION_GUIDE Name(Value<Scalar, Index>&) -> Name<Scalar, Index, HostSpace>; \
  template <class Scalar, class Index, class... P>                                      \
  KOKKOS_DEDUCTION_GUIDE Name(const View<Value<Scalar, Index>, P...>&)                  \
      -> Name<Scalar, Index, typename ViewTraits<int, P...>::memory_space>;

// Defines a reducer of both extremes and their locations. `start` names the identity of the greatest value's location.
#define GRANUM_LOCATIONS_REDUCER(Name, least_tie, greatest_tie, start)                                           \
  template <class Scalar, class Index, class Space = HostSpace>                                                  \
  struct Name                                                                                                    \
      : granum::detail::ReducerBase<Name<Scalar, Index, Space>,                                                  \
                                    MinMaxLocScalar<std::remove_cv_t<Scalar>, std::remove_cv_t<Index>>, Space> { \
    using typename Name::ReducerBase::value_type;                                                                \
    using Name::ReducerBase::ReducerBase;                                                                        \
    KOKKOS_FUNCTION void init(value_type& value) const {                                                         \
      value.min_val = reduction_identity<std::remove_cv_t<Scalar>>::min();                                       \
      value.max_val = reduction_identity<std::remove_cv_t<Scalar>>::max();                                       \
      value.min_loc = reduction_identity<std::remove_cv_t<Index>>::min();                                        \
      value.max_loc = reduction_identity<std::remove_cv_t<Index>>::start();                                      \
    }                                                                                                            \
    KOKKOS_FUNCTION void join(value_type& into, const value_type& from) const {                                  \
      granum::detail::keep_extreme<granum::detail::Extreme::least, granum::detail::Tie::least_tie>(              \
          into.min_val, into.min_loc, from.min_val, from.min_loc);                                               \
      granum::detail::keep_extreme<granum::detail::Extreme::greatest, granum::detail::Tie::greatest_tie>(        \
          into.max_val, into.max_loc, from.max_val, from.max_loc);                                               \
    }                                                                                                            \
  };                                                                                                             \
  GRANUM_LOCATION_GUIDES(Name, MinMaxLocScalar)

// Finds the least term as `val`, and one of its indices as `loc`.
GRANUM_LOCATION_REDUCER(MinLoc, min, least, any)
// Finds the greatest term as `val`, and one of its indices as `loc`.
GRANUM_LOCATION_REDUCER(MaxLoc, max, greatest, any)
// Finds the least term and its lowest index.
GRANUM_LOCATION_REDUCER(MinFirstLoc, min, least, first)
// Finds the greatest term and its lowest index.
GRANUM_LOCATION_REDUCER(MaxFirstLoc, max, greatest, first)
// Finds both extremes, and an index of each.
GRANUM_LOCATIONS_REDUCER(MinMaxLoc, any, any, min)
// Finds both extremes, the lowest index of the least and the highest index of the greatest.
GRANUM_LOCATIONS_REDUCER(MinMaxFirstLastLoc, first, last, max)
#undef GRANUM_LOCATION_REDUCER
#undef GRANUM_LOCATIONS_REDUCER
#undef GRANUM_LOCATION_GUIDES

// Defines a reducer whose value is a struct with one template argument. Put `start` and `joining` in parentheses.
#define GRANUM_STRUCT_REDUCER(Name, Value, start, joining)                                                         \
  template <class T, class Space = HostSpace>                                                                      \
  struct Name : granum::detail::ReducerBase<Name<T, Space>, Value<std::remove_cv_t<T>>, Space> {                   \
    using typename Name::ReducerBase::value_type;                                                                  \
    using Name::ReducerBase::ReducerBase;                                                                          \
    KOKKOS_FUNCTION void init(value_type& value) const {                                                           \
      using Identity = reduction_identity<std::remove_cv_t<T>>;                                                    \
      value = {GRANUM_STRIP_PARENTHESES start};                                                                    \
    }                                                                                                              \
    KOKKOS_FUNCTION void join(value_type& into, const value_type& from) const { GRANUM_STRIP_PARENTHESES joining } \
  };                                                                                                               \
  template <class T>                                                                                               \
  KOKKOS_DEDUCTION_GUIDE Name(Value<T>&) -> Name<T, HostSpace>;                                                    \
  template <class T, class... P>                                                                                   \
  KOKKOS_DEDUCTION_GUIDE Name(const View<Value<T>, P...>&) -> Name<T, typename ViewTraits<int, P...>::memory_space>;

// Finds both extremes, as `min_val` and `max_val`.
GRANUM_STRUCT_REDUCER(MinMax, MinMaxScalar, (Identity::min(), Identity::max()),
                      (if (from.min_val < into.min_val) into.min_val = from.min_val;
                       if (from.max_val > into.max_val) into.max_val = from.max_val;))
// Finds the lowest index that the functor stores.
GRANUM_STRUCT_REDUCER(FirstLoc, FirstLocScalar, (Identity::min()),
                      (if (from.min_loc_true < into.min_loc_true) into = from;))
// Finds the highest index that the functor stores.
GRANUM_STRUCT_REDUCER(LastLoc, LastLocScalar, (Identity::max()),
                      (if (into.max_loc_true < from.max_loc_true) into = from;))
#undef GRANUM_STRUCT_REDUCER

}  // namespace Kokkos

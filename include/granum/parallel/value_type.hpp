// Finds what a functor reduces or scans, where no result argument says so.
#pragma once

#include <type_traits>

#include <granum/base/macros.hpp>

namespace granum::detail {

// Each overload picks one operator() out of a set: the one with this tag, an accumulator and, for a scan, a flag.
template <class Tag, class... Flag>
struct AccumulatorOf {
  template <class R, class C, class Where, class T>
    requires std::is_void_v<Tag>
  static std::type_identity<T> in(R (C::*)(Where, T&, Flag...) const);
  template <class R, class C, class Where, class T, class Given = Tag>
  static std::type_identity<T> in(R (C::*)(std::type_identity_t<Given>, Where, T&, Flag...) const);
  template <class R, class C, class Where, class T, class Given = Tag>
  static std::type_identity<T> in(R (C::*)(const std::type_identity_t<Given>&, Where, T&, Flag...) const);
};

template <class Functor, class Tag, class... Flag>
concept ShowsAccumulator = requires { AccumulatorOf<Tag, Flag...>::in(&Functor::operator()); };

// The element type for an array reduction, and void where the functor does not tell.
template <class Functor, class Tag, bool IsScan>
KOKKOS_FUNCTION constexpr auto find_value_type() {
  if constexpr (!IsScan && requires { typename Functor::value_type; })
    return std::remove_extent<typename Functor::value_type>();
  else if constexpr (!IsScan && ShowsAccumulator<Functor, Tag>)
    return decltype(AccumulatorOf<Tag>::in(&Functor::operator()))();
  else if constexpr (IsScan && ShowsAccumulator<Functor, Tag, bool>)
    return decltype(AccumulatorOf<Tag, bool>::in(&Functor::operator()))();
  else if constexpr (IsScan && ShowsAccumulator<Functor, Tag, const bool&>)
    return decltype(AccumulatorOf<Tag, const bool&>::in(&Functor::operator()))();
  else if constexpr (requires { typename Functor::value_type; })
    return std::type_identity<typename Functor::value_type>();
  else
    return std::type_identity<void>();
}

template <class Functor, class Tag, bool IsScan, class Fallback = void,
          class Found = std::remove_volatile_t<typename decltype(find_value_type<Functor, Tag, IsScan>())::type>>
using ValueTypeOf = std::conditional_t<std::is_void_v<Found>, Fallback, Found>;

// Whether a scan of `Value`s may be stored in a `Total`: it may not be narrower.
template <class Value, class Total>
concept FitsTotal =
    std::is_same_v<Value, Total> || (std::is_arithmetic_v<Value> && requires(Value value) { Total{value}; }) ||
    (std::is_integral_v<Value> && std::is_integral_v<Total> && sizeof(Value) <= sizeof(Total));

}  // namespace granum::detail

// Turns a policy and a functor into what the engines take: KernelTraits at compile time, and a Box or a League at run
// time.
#pragma once

#include <granum/base/type_list.hpp>
#include <granum/engine/engine.hpp>
#include <granum/policy/mdrange.hpp>
#include <granum/policy/range.hpp>
#include <granum/policy/team.hpp>
#include <granum/policy/team_range.hpp>
#include <granum/runtime/activity.hpp>

namespace granum::detail {

template <class T>
concept OuterPolicy = Kokkos::is_execution_policy_v<T> && !NestedPolicy<T>;
template <class T>
concept PolicyArgument = OuterPolicy<T> || IndexArgument<T>;

template <class Functor>
struct SpaceOfFunctor {
  using type = Kokkos::DefaultExecutionSpace;
};
template <class Functor>
  requires Kokkos::is_execution_space_v<typename Functor::execution_space>
struct SpaceOfFunctor<Functor> {
  using type = typename Functor::execution_space;
};
template <class Functor>
  requires(Kokkos::is_space_v<typename Functor::device_type> && !requires { typename Functor::execution_space; })
struct SpaceOfFunctor<Functor> {
  using type = typename Functor::device_type::execution_space;
};

// A count stands for a range on the functor's execution space. The dispatch functions take it as a size_t, so that a
// program's own overload for an int is preferred, as YAKL's is. The cast lets an error show a negative one as such.
template <class Functor, class Given>
decltype(auto) policy_of(const Given& given) {
  if constexpr (Kokkos::is_execution_policy_v<Given>)
    return static_cast<const typename Given::execution_policy&>(given);
  else
    return Kokkos::RangePolicy<typename SpaceOfFunctor<Functor>::type>(0, static_cast<std::int64_t>(given));
}

template <class Functor, class Tag, class... Args>
concept Callable = (std::is_void_v<Tag> && requires(const Functor& f) { f(std::declval<Args>()...); }) ||
                   requires(const Functor& f) { f(Tag{}, std::declval<Args>()...); };

// Whether the functor takes the indices without narrowing them. Braces forbid that, and deduce nothing.
template <class Functor, class Tag, class Indices, class Rest>
inline constexpr bool takes_unnarrowed = false;
template <class Functor, class Tag, class... Index, class... Rest>
inline constexpr bool takes_unnarrowed<Functor, Tag, TypeList<Index...>, TypeList<Rest...>> =
    (std::is_void_v<Tag> && requires(const Functor& f, Index... i, Rest... rest) { f({i}..., rest...); }) ||
    requires(const Functor& f, Index... i, Rest... rest) { f(Tag{}, {i}..., rest...); };

template <class Functor, class Tag, class Dimensions, class Rest>
struct Signature;
template <class Functor, class Tag, int... D, class... Rest>
struct Signature<Functor, Tag, std::integer_sequence<int, D...>, TypeList<Rest...>> {
  template <class Index>
  static constexpr bool accepts =
      GRANUM_IS_DEVICE_LAMBDA(Functor) || Callable<Functor, Tag, Repeat<Index, D>..., Rest...>;
  template <class Index>
  static constexpr bool accepts_unnarrowed =
      !GRANUM_IS_DEVICE_LAMBDA(Functor) &&
      takes_unnarrowed<Functor, Tag, TypeList<Repeat<Index, D>...>, TypeList<Rest...>>;
};

// A kernel over a box. `Rest` lists what the functor takes after its indices.
template <class Policy, class Functor, class Rest>
struct KernelOf {
  using Index = typename Policy::impl_index;
  using Dimensions = std::make_integer_sequence<int, Policy::impl_rank>;
  using Sig = Signature<Functor, typename Policy::work_tag, Dimensions, Rest>;

  static constexpr bool callable = Sig::template accepts<Index>;
  static constexpr bool narrows_to_int = [] {
    if constexpr (callable && (sizeof(Index) > sizeof(int) || std::is_same_v<Index, unsigned>))
      return Sig::template accepts_unnarrowed<int> && !Sig::template accepts_unnarrowed<std::int64_t>;
    else
      return false;
  }();
  // If the functor takes int, so does the loop: a wider counter that is cut down at each call keeps a loop from
  // vectorizing, and costs a GPU registers.
  static constexpr bool counts_in_int = narrows_to_int && sizeof(Index) > sizeof(int);

  using Traits = BoxKernelTraits<Caller<typename Policy::work_tag, Policy::execution_space::impl_on_gpu>,
                                 typename Policy::launch_bounds, Index, std::conditional_t<counts_in_int, int, Index>,
                                 Policy::impl_first_fastest, Dimensions>;

  static Box shape(const Policy& policy, const Functor&, std::string_view label) {
    const Box box = policy.impl_shape();
    if constexpr (narrows_to_int) require_int_bounds(box, label);
    return box;
  }
};

template <class... Args, class Functor, class... Rest>
struct KernelOf<Kokkos::TeamPolicy<Args...>, Functor, TypeList<Rest...>> {
  using Policy = Kokkos::TeamPolicy<Args...>;
  using Traits = LeagueTraitsOf<Policy>;
  static constexpr bool callable = GRANUM_IS_DEVICE_LAMBDA(Functor) ||
                                   Callable<Functor, typename Policy::work_tag, typename Policy::member_type&, Rest...>;

  static League shape(const Policy& policy, const Functor& functor, std::string_view label) {
    League league = policy.impl_shape(functor);
    if (league.team_size == 0) league.allow_empty_teams(label);
    return league;
  }
};

}  // namespace granum::detail

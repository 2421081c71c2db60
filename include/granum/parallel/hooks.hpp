// Finds the init, join and final of a functor or reducer. As in Kokkos, only an exact signature makes a member a hook,
// so a program's other members of those names are left alone.
#pragma once

#include <type_traits>

#include <granum/base/macros.hpp>

namespace granum::detail {

// A hook is a const or static member that returns void. It takes the kernel's work tag, if there is one, then `Args`.
#define GRANUM_HOOK(Name, member)                                                                           \
  template <class Owner, class... Args>                                                                     \
  concept Has##Name = (requires { static_cast<void (Owner::*)(Args...) const>(&Owner::member); }) ||        \
                      (requires { static_cast<void (*)(Args...)>(&Owner::member); });                       \
  template <class Owner, class Tag, class... Args>                                                          \
  struct Name {                                                                                             \
    static constexpr bool exists = Has##Name<Owner, Tag, Args...> || Has##Name<Owner, const Tag&, Args...>; \
    KOKKOS_FUNCTION static void call(const Owner& owner, Args... args) { owner.member(Tag{}, args...); }    \
  };                                                                                                        \
  template <class Owner, class... Args>                                                                     \
  struct Name<Owner, void, Args...> {                                                                       \
    static constexpr bool exists = Has##Name<Owner, Args...>;                                               \
    KOKKOS_FUNCTION static void call(const Owner& owner, Args... args) { owner.member(args...); }           \
  };
GRANUM_HOOK(InitHook, init)
GRANUM_HOOK(JoinHook, join)
GRANUM_HOOK(FinalHook, final)
#undef GRANUM_HOOK

// An array is passed as a pointer to its first element.
template <class T, bool IsArray>
using HookArgument = std::conditional_t<IsArray, T*, T&>;

template <class Owner, class Tag, class T, bool IsArray = false>
struct Hooks {
  using Init = InitHook<Owner, Tag, HookArgument<T, IsArray>>;
  using Final = FinalHook<Owner, Tag, HookArgument<T, IsArray>>;
  using PlainJoin = JoinHook<Owner, Tag, HookArgument<T, IsArray>, HookArgument<const T, IsArray>>;
  // Programs written for Kokkos 3 have this one. Kokkos 5 refuses it, so it is never an unrelated member.
  using VolatileJoin = JoinHook<Owner, Tag, HookArgument<volatile T, IsArray>, HookArgument<const volatile T, IsArray>>;
  using Join = std::conditional_t<PlainJoin::exists, PlainJoin, VolatileJoin>;
};

}  // namespace granum::detail

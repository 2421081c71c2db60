// view_alloc and view_wrap: the options of a View's constructor.
#pragma once

#include <string>

#include <granum/space/spaces.hpp>

namespace granum::detail {

// The flags of AllocationOptions.
namespace alloc {

enum Flags : unsigned {
  none = 0,
  uninitialized = 1,  // WithoutInitializing
  padded = 2,         // AllowPadding
  sequential = 4,     // SequentialHostInit
  labelled = 8,       // a label was given
  overwritten = 16,   // the caller is about to write every element, even if they are not initialized
};

constexpr Flags operator|(Flags a, Flags b) { return static_cast<Flags>(unsigned{a} | unsigned{b}); }
constexpr Flags when(bool condition, Flags flags) { return condition ? flags : none; }

}  // namespace alloc

namespace adl_barrier {

struct WithoutInitializingTag {};
struct AllowPaddingTag {};
struct SequentialHostInitTag {};

// Takes the place of a template argument that was not given, such as a space.
struct Absent {};

// What view_alloc returns. All but the label and the spaces' objects is part of the type.
template <class Exec = Absent, class Memory = Absent, alloc::Flags Flags = alloc::none>
struct AllocationOptions {
  using execution_space = Exec;
  using memory_space = Memory;
  static constexpr bool has_execution_space = !std::is_same_v<Exec, Absent>;
  static constexpr bool has_memory_space = !std::is_same_v<Memory, Absent>;
  static constexpr bool initializes = (Flags & alloc::uninitialized) == 0;
  static constexpr bool pads = (Flags & alloc::padded) != 0;
  static constexpr bool sequential = (Flags & alloc::sequential) != 0;
  static constexpr bool has_label = (Flags & alloc::labelled) != 0;
  // Whether every element is about to be written, by the initialization or by the caller.
  static constexpr bool filled = initializes || (Flags & alloc::overwritten) != 0;

  std::string label;
  Exec exec;
  Memory memory{};
};

// What common_view_alloc_prop returns.
template <class T>
struct CommonValue {
  using value_type = T;
  using data_type = T;
  using scalar_array_type = T;
};

// What view_wrap returns.
template <class T>
struct Wrapped {
  T* pointer;
};

}  // namespace adl_barrier

template <class T>
concept LabelArgument = std::is_convertible_v<const T&, std::string_view> && !std::is_null_pointer_v<T>;

template <class T>
concept OptionsArgument = requires {
  T::has_execution_space;
  T::initializes;
};

template <class Tag, class... Args>
inline constexpr bool has_tag = (std::is_same_v<Args, Tag> || ...);

template <class T>
concept OptionTag = has_tag<T, WithoutInitializingTag, AllowPaddingTag, SequentialHostInitTag>;

template <class T>
inline constexpr bool is_common_value = false;
template <class T>
inline constexpr bool is_common_value<CommonValue<T>> = true;

template <class T>
concept ViewAllocArgument = LabelArgument<T> || OptionTag<T> || Kokkos::is_execution_space_v<T> ||
                            Kokkos::is_memory_space_v<T> || is_common_value<T>;

template <class... Args>
inline constexpr alloc::Flags flags_for = alloc::when(has_tag<WithoutInitializingTag, Args...>, alloc::uninitialized) |
                                          alloc::when(has_tag<AllowPaddingTag, Args...>, alloc::padded) |
                                          alloc::when(has_tag<SequentialHostInitTag, Args...>, alloc::sequential) |
                                          alloc::when((LabelArgument<Args> || ...), alloc::labelled);

// What view_alloc returns for these arguments.
template <class... Args>
using OptionsFor = AllocationOptions<first_that<Kokkos::is_execution_space, Absent, Args...>,
                                     first_that<Kokkos::is_memory_space, Absent, Args...>, flags_for<Args...>>;

}  // namespace granum::detail

namespace Kokkos {

inline constexpr granum::detail::WithoutInitializingTag WithoutInitializing;
inline constexpr granum::detail::AllowPaddingTag AllowPadding;
inline constexpr granum::detail::SequentialHostInitTag SequentialHostInit;

// Gathers the options for a View's constructor, in any order: a label, an instance, a memory space,
// WithoutInitializing, AllowPadding and SequentialHostInit.
template <class... Args>
auto view_alloc(const Args&... args) {
  static_assert((granum::detail::ViewAllocArgument<Args> && ...),
                "view_alloc: give only a label, an execution space, a memory space, WithoutInitializing, AllowPadding "
                "or SequentialHostInit");
  granum::detail::OptionsFor<Args...> options;
  [[maybe_unused]] const auto take = [&]<class Arg>(const Arg& arg) {
    if constexpr (granum::detail::LabelArgument<Arg>)
      options.label = std::string_view(arg);
    else if constexpr (is_execution_space_v<Arg>)
      options.exec = arg;
    else if constexpr (is_memory_space_v<Arg> && !std::is_empty_v<Arg>)
      options.memory = arg;
  };
  (take(args), ...);
  return options;
}

// Names the type to which the elements of all the Views convert. view_alloc accepts the result, and ignores it.
template <class... Views>
KOKKOS_FUNCTION auto common_view_alloc_prop(const Views&...) {
  return granum::detail::CommonValue<std::common_type_t<typename Views::value_type...>>();
}

template <class T, class... Memory>
KOKKOS_FUNCTION granum::detail::Wrapped<T> view_wrap(T* pointer, const Memory&...) {
  return {pointer};
}

}  // namespace Kokkos

namespace granum::detail {

// What resize, realloc and the mirrors accept before the View: the result of view_alloc, or one of its arguments.
template <class T>
concept LeadingOption =
    OptionsArgument<T> || OptionTag<T> || Kokkos::is_execution_space_v<T> || Kokkos::is_memory_space_v<T>;

template <class T>
decltype(auto) as_options(const T& given) {
  if constexpr (OptionsArgument<T>)
    return given;
  else
    return Kokkos::view_alloc(given);
}

// Returns the same options with another label.
template <class Exec, class Memory, alloc::Flags Flags>
auto relabelled(const AllocationOptions<Exec, Memory, Flags>& options, std::string label) {
  return AllocationOptions<Exec, Memory, Flags | alloc::labelled>{static_cast<std::string&&>(label), options.exec,
                                                                  options.memory};
}

}  // namespace granum::detail

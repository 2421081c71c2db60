// view_alloc and view_wrap: the options of a View's constructor.
#pragma once

#include <string>

#include <granum/space/spaces.hpp>

namespace granum::detail {

struct WithoutInitializingTag {};
struct AllowPaddingTag {};
struct SequentialHostInitTag {};

// Stands where no space was given.
struct Absent {};

template <class T>
concept LabelArgument = std::is_convertible_v<const T&, std::string_view> && !std::is_null_pointer_v<T>;

// `Filled` promises that every element is about to be written.
template <class Exec = Absent, class Memory = Absent, bool Initializes = true, bool Pads = false,
          bool Sequential = false, bool Labelled = false, bool Filled = Initializes>
struct Options {
  using execution_space = Exec;
  using memory_space = Memory;
  static constexpr bool has_execution_space = !std::is_same_v<Exec, Absent>;
  static constexpr bool has_memory_space = !std::is_same_v<Memory, Absent>;
  static constexpr bool initializes = Initializes;
  static constexpr bool pads = Pads;
  static constexpr bool sequential = Sequential;
  static constexpr bool has_label = Labelled;
  static constexpr bool filled = Filled;

  std::string label;
  Exec exec;
};

template <class T>
concept OptionsArgument = requires { T::has_execution_space&& T::initializes; };

template <class Tag, class... Args>
inline constexpr bool has_tag = (std::is_same_v<Args, Tag> || ...);

template <class T>
concept OptionTag = has_tag<T, WithoutInitializingTag, AllowPaddingTag, SequentialHostInitTag>;

template <class T>
struct CommonValue {
  using value_type = T;
  using data_type = T;
  using scalar_array_type = T;
};
template <class T>
inline constexpr bool is_common_value = false;
template <class T>
inline constexpr bool is_common_value<CommonValue<T>> = true;

template <class T>
struct Wrapped {
  T* pointer;
};

}  // namespace granum::detail

namespace Kokkos {

inline constexpr granum::detail::WithoutInitializingTag WithoutInitializing;
inline constexpr granum::detail::AllowPaddingTag AllowPadding;
inline constexpr granum::detail::SequentialHostInitTag SequentialHostInit;

template <class... Args>
auto view_alloc(const Args&... args) {
  using namespace granum::detail;
  static_assert(((LabelArgument<Args> || OptionTag<Args> || is_execution_space_v<Args> || is_memory_space_v<Args> ||
                  is_common_value<Args>)&&...),
                "view_alloc: give only a label, an execution space, a memory space, WithoutInitializing, AllowPadding "
                "or SequentialHostInit");
  Options<first_that<is_execution_space, Absent, Args...>, first_that<is_memory_space, Absent, Args...>,
          !has_tag<WithoutInitializingTag, Args...>, has_tag<AllowPaddingTag, Args...>,
          has_tag<SequentialHostInitTag, Args...>, (LabelArgument<Args> || ...)>
      options;
  [[maybe_unused]] const auto take = [&]<class Arg>(const Arg& arg) {
    if constexpr (LabelArgument<Arg>)
      options.label = std::string_view(arg);
    else if constexpr (is_execution_space_v<Arg>)
      options.exec = arg;
  };
  (take(args), ...);
  return options;
}

// Names the type that the Views' elements all convert to. view_alloc takes it, and needs nothing from it.
template <class... Views>
KOKKOS_FUNCTION auto common_view_alloc_prop(const Views&...) {
  return granum::detail::CommonValue<std::common_type_t<typename Views::value_type...>>();
}

struct ViewAllocateWithoutInitializing
    : granum::detail::Options<granum::detail::Absent, granum::detail::Absent, false, false, false, true> {
  explicit ViewAllocateWithoutInitializing(std::string_view name = {}) { label = name; }
};

template <class T, class... Memory>
KOKKOS_FUNCTION granum::detail::Wrapped<T> view_wrap(T* pointer, const Memory&...) {
  return {pointer};
}

}  // namespace Kokkos

namespace granum::detail {

// What resize, realloc and the mirrors accept before the View: options, or one thing that view_alloc takes.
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

template <class Exec, class Memory, bool Initializes, bool Pads, bool Sequential, bool Labelled>
auto relabelled(const Options<Exec, Memory, Initializes, Pads, Sequential, Labelled>& options, std::string label) {
  return Options<Exec, Absent, Initializes, Pads, Sequential, true>{static_cast<std::string&&>(label), options.exec};
}

}  // namespace granum::detail

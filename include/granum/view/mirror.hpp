// Mirrors: Views of the same shape in another memory space.
#pragma once

#include <granum/view/deep_copy.hpp>

namespace granum::detail {

// In a mirror's arguments, a lone space of any kind stands for its memory.
template <class T>
decltype(auto) as_mirror_options(const T& given) {
  if constexpr (Kokkos::is_space_v<T>)
    return Kokkos::view_alloc(typename T::memory_space());
  else
    return detail::as_options(given);
}

template <class T>
concept MirrorOption = LeadingOption<T> || Kokkos::is_device_v<T>;

template <class Memory, class V>
using MirrorIn = typename V::traits::template impl_view<typename V::non_const_value_type, Memory>;

template <class V, class Options>
auto make_mirror(const Options& options, const V& source) {
  static_assert(!Options::has_label && !Options::pads,
                "create_mirror: a mirror takes its label and padding from the View; leave them out of view_alloc");
  const auto named = detail::relabelled(options, source.label() + "_mirror");
  if constexpr (Options::has_memory_space)
    return MirrorIn<typename Options::memory_space, V>(named, source.layout());
  else
    return typename V::host_mirror_type(named, source.layout());
}

// Whether create_mirror_view returns the View itself.
template <class V, class Options>
inline constexpr bool is_own_mirror =
    Options::has_memory_space ? std::is_same_v<typename V::memory_space, typename Options::memory_space>
                              : detail::host_reaches(granum::detail::kind_of<typename V::memory_space>) &&
                                    !std::is_const_v<typename V::value_type>;

// Returns `mirror`, after telling Checked that without a GPU it would be `source` itself.
template <class Mirror, class V>
Mirror paired(Mirror mirror, [[maybe_unused]] const V& source, [[maybe_unused]] bool is_filled) {
  if constexpr (is_checked)
    checked::pair_mirror(detail::descriptor_of(mirror), detail::descriptor_of(source), is_filled);
  return mirror;
}

template <class V, class Options>
auto mirror_or_self(const Options& options, const V& source) {
  static_assert(!Options::has_label && !Options::pads, "create_mirror_view: leave out the label and AllowPadding");
  if constexpr (!Options::has_memory_space && std::is_const_v<typename V::value_type>)
    return detail::make_mirror(options, source);
  else if constexpr (!is_own_mirror<V, Options>)
    return detail::paired(detail::make_mirror(options, source), source, false);
  else if constexpr (Options::has_memory_space)
    return source;
  else
    return typename V::host_mirror_type(source);
}

template <class V, class Options>
auto make_filled_mirror(const Options& options, const V& source, std::string_view label) {
  using Memory = typename Options::memory_space;
  // Elements that are copied by assignment must be constructed first. Those that are copied as bytes need not be.
  constexpr bool assigned =
      !std::is_trivially_copyable_v<typename V::value_type> &&
      detail::within_reach(granum::detail::kind_of<Memory>, granum::detail::kind_of<typename V::memory_space>);
  constexpr auto flags = alloc::overwritten | alloc::when(!assigned, alloc::uninitialized);
  const AllocationOptions<typename Options::execution_space, Memory, flags> named{std::string(label), options.exec,
                                                                                  options.memory};
  MirrorIn<Memory, V> mirror(named, source.layout());
  if constexpr (Options::has_execution_space)
    granum::copy(options.exec, mirror, source);
  else
    granum::copy(mirror, source);
  return detail::paired(std::move(mirror), source, true);
}

}  // namespace granum::detail

namespace Kokkos {

// A new View with the extents and layout of `source`, on the host unless a space is given. It copies nothing.
template <class D, class... P>
auto create_mirror(const View<D, P...>& source) {
  return granum::detail::make_mirror(granum::detail::AllocationOptions<>(), source);
}
template <granum::detail::MirrorOption Option, class D, class... P>
auto create_mirror(const Option& option, const View<D, P...>& source) {
  return granum::detail::make_mirror(granum::detail::as_mirror_options(option), source);
}
template <class Space, class D, class... P>
  requires is_space_v<Space>
auto create_mirror(granum::detail::WithoutInitializingTag tag, const Space&, const View<D, P...>& source) {
  return granum::detail::make_mirror(Kokkos::view_alloc(tag, typename Space::memory_space()), source);
}

// Like create_mirror, but returns `source` itself if that is already in a suitable space.
template <class D, class... P>
auto create_mirror_view(const View<D, P...>& source) {
  return granum::detail::mirror_or_self(granum::detail::AllocationOptions<>(), source);
}
template <granum::detail::MirrorOption Option, class D, class... P>
auto create_mirror_view(const Option& option, const View<D, P...>& source) {
  return granum::detail::mirror_or_self(granum::detail::as_mirror_options(option), source);
}
template <class Space, class D, class... P>
  requires is_space_v<Space>
auto create_mirror_view(granum::detail::WithoutInitializingTag tag, const Space&, const View<D, P...>& source) {
  return granum::detail::mirror_or_self(Kokkos::view_alloc(tag, typename Space::memory_space()), source);
}

// create_mirror_view, followed by a deep_copy from the source.
// Unlike other mirrors, this one may be given a label. Without one, it takes the label of the source.
template <granum::detail::MirrorOption Option, class D, class... P>
auto create_mirror_view_and_copy(const Option& option, const View<D, P...>& source, std::string_view label = {}) {
  const auto& options = granum::detail::as_mirror_options(option);
  using Options = std::remove_cvref_t<decltype(options)>;
  static_assert(Options::has_memory_space, "create_mirror_view_and_copy: add the mirror's memory space to view_alloc");
  if constexpr (granum::detail::is_own_mirror<View<D, P...>, Options>) {
    if constexpr (!Options::has_execution_space) fence("Kokkos::create_mirror_view_and_copy: the mirror is the source");
    return source;
  } else {
    if (label.empty())
      label = options.label.empty() ? granum::detail::label_of(source.impl_owner()) : options.label.c_str();
    return granum::detail::make_filled_mirror(options, source, label);
  }
}
template <class D, class... P>
auto create_mirror_view_and_copy(const View<D, P...>& source) {
  return Kokkos::create_mirror_view_and_copy(typename View<D, P...>::host_mirror_type::memory_space(), source);
}

}  // namespace Kokkos

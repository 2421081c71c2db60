// The data members of a View, and the rules for making one View from another.
#pragma once

#include <granum/view/mapping.hpp>

namespace granum::detail {

// What an Unmanaged View has in place of a Reference.
struct NoReference {
  NoReference() = default;
  KOKKOS_FUNCTION NoReference(const Reference&) {}
  KOKKOS_FUNCTION operator Reference() const { return {}; }
  KOKKOS_FUNCTION Counted* get() const { return nullptr; }
};

template <class T, class Map>
struct MappedPointer {
  T* data = nullptr;
  Map map;
#if defined(GRANUM_HAS_DEVICE_COMPILER) && defined(GRANUM_BOUNDS_CHECK)
  // The allocation's record is on the host, so a kernel's message takes the label from here.
  struct {
    char text[32] = {};
  } label;
#define GRANUM_VIEW_CARRIES_LABEL
#endif
};

// The owner is the last base so that it is assigned last, because releasing the old allocation may destroy the source
// of the assignment.
template <class T, class Map, class Owner>
struct Storage : MappedPointer<T, Map>, Owner {
  Storage() = default;
  KOKKOS_FORCEINLINE_FUNCTION Storage(T* first, const Map& mapping) : MappedPointer<T, Map>{first, mapping} {}

  KOKKOS_FUNCTION Storage(T* first, const Map& mapping, const Reference& owner)
      : MappedPointer<T, Map>{first, mapping}, Owner(owner) {}

  // Shares the allocation of `parent`.
  template <class OtherT, class OtherMap, class OtherOwner>
  KOKKOS_FORCEINLINE_FUNCTION Storage(T* first, const Map& mapping, const Storage<OtherT, OtherMap, OtherOwner>& parent)
      : MappedPointer<T, Map>{first, mapping}, Owner(static_cast<const OtherOwner&>(parent)) {
#ifdef GRANUM_VIEW_CARRIES_LABEL
    __builtin_memcpy(this->label.text, parent.label.text, sizeof(this->label.text));
#endif
  }

  void adopt(Reference&& owner, T* first) {
    this->data = first;
#ifdef GRANUM_VIEW_CARRIES_LABEL
    std::string_view(label_of(owner.get())).copy(this->label.text, sizeof(this->label.text) - 1);
#endif
    static_cast<Owner&>(*this) = static_cast<Reference&&>(owner);
  }

  // Returns the label for an error message, or "?" in a kernel that cannot know it.
  KOKKOS_FUNCTION const char* name() const {
#if defined(KOKKOS_ENABLE_CHECKED)
    return checked::label_at(this->data);
#elif !defined(GRANUM_DEVICE_PASS)
    return label_of(this->get());
#elif defined(GRANUM_VIEW_CARRIES_LABEL)
    return this->label.text;
#else
    return "?";
#endif
  }
};

// Defined in compat/view_hooks.hpp.
template <class V, class Plain, class Hooks>
struct HookedStorage;

template <class To, class From>
KOKKOS_FUNCTION constexpr bool fixed_extents_agree() {
  for (int r = 0; r != To::rank; ++r)
    if (To::fixed(r) != 0 && From::fixed(r) != 0 && To::fixed(r) != From::fixed(r)) return false;
  return true;
}

template <class To, class From>
concept ElementsAssignable = std::is_same_v<typename To::value_type, typename From::value_type> ||
                             std::is_same_v<typename To::value_type, const typename From::value_type>;

template <class To, class From>
concept LayoutAssignable = To::rank <= 1 || std::is_same_v<typename To::array_layout, typename From::array_layout> ||
                           is_strided<typename To::array_layout> || is_strided<typename From::array_layout>;

// Whether a View with traits `To` may refer to one with traits `From`, as far as their types tell.
template <class To, class From>
concept ViewAssignable =
    To::rank == From::rank && ElementsAssignable<To, From> &&
    memory_assignable<typename To::memory_space, typename From::memory_space> && LayoutAssignable<To, From> &&
    detail::fixed_extents_agree<typename To::dimension, typename From::dimension>();

// A string literal is a label even where the View holds const char.
template <class Argument, class Pointer>
concept PointerArgument = std::is_convertible_v<Argument, Pointer> &&
                          !(std::is_array_v<std::remove_reference_t<Argument>> &&
                            std::is_same_v<std::remove_extent_t<std::remove_reference_t<Argument>>, const char>);

}  // namespace granum::detail

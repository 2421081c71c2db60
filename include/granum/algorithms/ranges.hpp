// Turns Views and iterators into checked ranges: within reach, long enough, and overlapping only where that works.
#pragma once

#include <granum/algorithms/primitives.hpp>

namespace granum::detail::algo {

template <class It>
struct Range {
  using value_type = typename It::value_type;
  KOKKOS_FUNCTION It last() const { return first + size; }
  It first;
  Index size;
};

template <class T>
concept AnyView = requires(const T& view) { Kokkos::Experimental::begin(view); };

// The iterator at which a View, a Range or an iterator starts.
template <class On, class Given>
KOKKOS_FUNCTION auto start_of([[maybe_unused]] const On& on, const Given& given) {
  if constexpr (Iterator<Given>) {
    static_assert(
        On::execution_space::impl_on_gpu ? gpu_reaches(Given::impl_kind) : host_reaches(Given::impl_kind),
        "an algorithm's execution space cannot reach a View's memory; pass the View's own space, or a mirror");
    return given;
  } else if constexpr (AnyView<Given>) {
    return start_of(on, Kokkos::Experimental::begin(given));
  } else {
    return given.first;
  }
}

template <class On, class V>
KOKKOS_FUNCTION auto whole(const On& on, const V& view) {
  return Range<decltype(start_of(on, view))>{start_of(on, view), static_cast<Index>(view.extent(0))};
}

// The start of `given`, whose View must have n elements from there on.
template <class On, class Given>
KOKKOS_FUNCTION auto input(const On& on, const Given& given, Index n) {
  const auto first = start_of(on, given);
  if (n < 0 || n > first.impl_room() || first.impl_index() < 0)
    on.refuse("%s: View \"%s\" has %ld elements, but %ld are needed from index %ld on; check the lengths and iterators",
              first.impl_label(), first.impl_index() + first.impl_room(), n, first.impl_index());
  return first;
}

template <class On, class Given>
KOKKOS_FUNCTION auto output(const On& on, const Given& given, Index n) {
  const auto first = input(on, given, n);
  constexpr bool writable = !std::is_const_v<std::remove_pointer_t<typename decltype(first)::pointer>>;
  static_assert(writable,
                "an algorithm cannot write const elements; pass a View of non-const ones, or begin for cbegin");
  if constexpr (writable)
    return first;
  else  // spares the reader the errors that would follow
    return Kokkos::Experimental::begin(Kokkos::View<typename decltype(first)::value_type*, Kokkos::AnonymousSpace>());
}

enum class Overlap {
  none,
  exact,
  shifted,   // certainly some elements, at different indices
  possible,  // the strides or types differ, and the spans cross
};

struct Footprint {
  template <class It>
  KOKKOS_FUNCTION Footprint(const It& first, Index n)
      : start(reinterpret_cast<Index>(first.impl_address())),
        width(sizeof(typename It::value_type)),
        step(first.impl_stride() * width),
        end(n > 0 ? start + (n - 1) * step + width : start) {}

  KOKKOS_FUNCTION Overlap overlap(const Footprint& other) const {
    if (Kokkos::min(end, other.end) <= Kokkos::max(start, other.start)) return Overlap::none;
    if (step != other.step || width != other.width || step == 0) return Overlap::possible;
    const Index apart = other.start - start;
    // Two rows of a matrix may interleave.
    return apart == 0 ? Overlap::exact : apart % step == 0 ? Overlap::shifted : Overlap::none;
  }

  // In bytes.
  Index start;
  Index width;
  Index step;
  Index end;
};

enum class InPlace { no, yes };

// The start of a destination for n elements that are made from `in`.
template <InPlace Allowed, class On, class It, class Given>
KOKKOS_FUNCTION auto output_for(const On& on, const Range<It>& in, const Given& given, Index n) {
  const auto first = output(on, given, n);
  // A destination of a length not yet known may at least not start inside the source.
  const Overlap overlap = Footprint(in.first, in.size).overlap(Footprint(first, n > 0 ? n : first.impl_room() > 0));
  if (overlap == Overlap::shifted || (overlap == Overlap::exact && Allowed == InPlace::no))
    on.refuse("%s: the source and the destination overlap in View \"%s\"; write to another View", first.impl_label());
  return first;
}

// The start of a destination whose element i is made from element i of `in`.
template <class On, class It, class Given>
KOKKOS_FUNCTION auto output_like(const On& on, const Range<It>& in, const Given& given) {
  return output_for<InPlace::yes>(on, in, given, in.size);
}

}  // namespace granum::detail::algo

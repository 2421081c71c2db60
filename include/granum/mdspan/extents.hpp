// extents: the shape of an mdspan, as in C++23.
#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

#include <granum/base/failure.hpp>

namespace Kokkos {

inline constexpr std::size_t dynamic_extent = ~std::size_t{0};

template <class Index, std::size_t... Static>
class extents;

}  // namespace Kokkos

namespace granum::detail {

// An array of N numbers that kernels can use. N may be 0.
template <class T, std::size_t N>
struct Numbers {
  T at[N == 0 ? 1 : N] = {};
};

template <class List>
inline constexpr std::size_t list_size = Kokkos::dynamic_extent;
template <template <class, std::size_t> class List, class T, std::size_t N>
inline constexpr std::size_t list_size<List<T, N>> = N;

// A std::array, std::span or Kokkos::Array of N elements.
template <class List, std::size_t N>
concept ListOf = list_size<List> == N && requires(const List& list) { list.data(); };

// Copies a list into Numbers. Kernels cannot call the members of std::array, so it is read through a bit cast.
GRANUM_ALLOW_HOST_CALLS
template <class Index, template <class, std::size_t> class List, class T, std::size_t N>
KOKKOS_FUNCTION constexpr Numbers<Index, N> numbers_of([[maybe_unused]] const List<T, N>& list) {
  Numbers<Index, N> result;
  if constexpr (N != 0 && std::is_aggregate_v<List<T, N>> && std::is_integral_v<T>) {
    static_assert(sizeof(Numbers<T, N>) == sizeof list);  // nvcc 12.2 must have seen both sizes before the cast
    const auto plain = __builtin_bit_cast(Numbers<T, N>, list);
    for (std::size_t r = 0; r != N; ++r) result.at[r] = static_cast<Index>(plain.at[r]);
  } else if constexpr (N != 0) {
    for (std::size_t r = 0; r != N; ++r) result.at[r] = static_cast<Index>(list[r]);
  }
  return result;
}

struct NoNumbers {};

// dynamic_extent has all bits set, so `x | dynamic_extent` repeats it once for each element of a pack.
template <class Index, std::size_t... R>
Kokkos::extents<Index, (R | Kokkos::dynamic_extent)...> all_dynamic(std::index_sequence<R...>);

}  // namespace granum::detail

namespace Kokkos {

template <class Index, std::size_t... Static>
class extents {
  static constexpr std::size_t count = sizeof...(Static);
  static constexpr std::size_t dynamic_count = (std::size_t{0} + ... + (Static == dynamic_extent ? 1 : 0));

 public:
  using index_type = Index;
  using size_type = std::make_unsigned_t<Index>;
  using rank_type = std::size_t;

  KOKKOS_FUNCTION static constexpr rank_type rank() noexcept { return count; }
  KOKKOS_FUNCTION static constexpr rank_type rank_dynamic() noexcept { return dynamic_count; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t static_extent(rank_type r) noexcept {
    const std::size_t fixed[] = {Static..., 0};
    return fixed[r];
  }
  KOKKOS_FORCEINLINE_FUNCTION constexpr Index extent(rank_type r) const noexcept {
    if constexpr (dynamic_count != 0)
      if (dynamic_count == count || static_extent(r) == dynamic_extent)
        return dynamic_.at[dynamic_index(r) < dynamic_count ? dynamic_index(r) : 0];  // the test quiets g++
    return static_cast<Index>(static_extent(r));
  }

  constexpr extents() = default;

  // Takes either all the extents or only the dynamic ones.
  template <std::size_t N>
    requires(N == count || N == dynamic_count)
  KOKKOS_FUNCTION constexpr explicit extents([[maybe_unused]] const granum::detail::Numbers<Index, N>& given) {
    if constexpr (N != dynamic_count) {
      for (rank_type r = 0; r != count; ++r) {
        if (static_extent(r) == dynamic_extent) {
          if constexpr (dynamic_count != 0) dynamic_.at[dynamic_index(r)] = given.at[r];
        } else if (static_cast<std::size_t>(given.at[r]) != static_extent(r)) {
          granum::detail::fail_anywhere("mdspan: extent %lu is fixed at %lu, but %ld was given; make it dynamic_extent",
                                        r, static_extent(r), static_cast<long>(given.at[r]));
        }
      }
    } else if constexpr (N != 0) {
      dynamic_ = given;
    }
  }
  template <class... Given>
    requires((std::is_convertible_v<Given, Index> && ...) &&
             (sizeof...(Given) == count || sizeof...(Given) == dynamic_count))
  KOKKOS_FUNCTION constexpr explicit extents(Given... given) noexcept
      : extents(granum::detail::Numbers<Index, sizeof...(Given)>{{static_cast<Index>(given)...}}) {}
  template <class List>
    requires(granum::detail::ListOf<List, count> || granum::detail::ListOf<List, dynamic_count>)
  KOKKOS_FUNCTION constexpr explicit(granum::detail::list_size<List> != dynamic_count)
      extents(const List& given) noexcept
      : extents(granum::detail::numbers_of<Index>(given)) {}

  // The conversion is explicit if the other extents might not fit.
  template <class OtherIndex, std::size_t... Other>
    requires(sizeof...(Other) == count &&
             ((Static == dynamic_extent || Other == dynamic_extent || Static == Other) && ...))
  KOKKOS_FUNCTION constexpr explicit(((Static != dynamic_extent && Other == dynamic_extent) || ...) ||
                                     std::numeric_limits<Index>::digits < std::numeric_limits<OtherIndex>::digits)
      extents(const extents<OtherIndex, Other...>& other) noexcept
      : extents(impl_from([&](rank_type r) { return other.extent(r); })) {}

  // Makes the extents extent_of(0), extent_of(1) and so on.
  template <class ExtentOf>
  KOKKOS_FUNCTION static constexpr extents impl_from(const ExtentOf& extent_of) {
    granum::detail::Numbers<Index, count> given;
    for (rank_type r = 0; r != count; ++r) given.at[r] = static_cast<Index>(extent_of(r));
    return extents(given);
  }
  KOKKOS_FUNCTION constexpr size_type impl_size() const {
    size_type product = 1;
    for (rank_type r = 0; r != count; ++r) product *= static_cast<size_type>(extent(r));
    return product;
  }

  template <class OtherIndex, std::size_t... Other>
  KOKKOS_FUNCTION constexpr bool operator==(const extents<OtherIndex, Other...>& other) const noexcept {
    if constexpr (count == sizeof...(Other))
      for (rank_type r = 0; r != count; ++r)
        if (std::size_t(extent(r)) != std::size_t(other.extent(r))) return false;
    return count == sizeof...(Other);
  }

 private:
  // The position of dimension `r` among the dynamic ones.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr rank_type dynamic_index(rank_type r) {
    [[maybe_unused]] rank_type position = 0;
    rank_type before = 0;
    ((before += position++ < r && Static == dynamic_extent ? 1 : 0), ...);
    return before;
  }

  GRANUM_NO_UNIQUE_ADDRESS
  std::conditional_t<dynamic_count == 0, granum::detail::NoNumbers, granum::detail::Numbers<Index, dynamic_count>>
      dynamic_;
};

template <class Index, std::size_t Rank>
using dextents = decltype(granum::detail::all_dynamic<Index>(std::make_index_sequence<Rank>()));
template <std::size_t Rank, class Index = std::size_t>
using dims = dextents<Index, Rank>;

namespace Experimental {
using Kokkos::dims;
}

template <class... Given>
  requires(std::is_convertible_v<Given, std::size_t> && ...)
KOKKOS_DEDUCTION_GUIDE explicit extents(Given...) -> extents<std::size_t, (sizeof(Given) | dynamic_extent)...>;

}  // namespace Kokkos

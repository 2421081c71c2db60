// basic_simd: a fixed number of values, its lanes, to which each operation is applied at once.
#pragma once

#include <granum/simd/mask.hpp>

namespace Kokkos::Experimental {

using simd_size_t = std::int32_t;

struct simd_alignment_vector_aligned {};
template <class... Flags>
struct simd_flags {};
using element_aligned_tag = simd_flags<>;
using vector_aligned_tag = simd_flags<simd_alignment_vector_aligned>;
inline constexpr element_aligned_tag simd_flag_default;
inline constexpr vector_aligned_tag simd_flag_aligned;

// A few values that one instruction of the CPU works on together.
template <class T, class Abi>
class basic_simd {
  static_assert(Abi::impl_size == 1 || (std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8),
                "simd: the lanes must be integers, float or double; for another type use simd_abi::scalar");
  using Register = granum::detail::Register<T, Abi::impl_size>;

 public:
  using value_type = T;
  using abi_type = Abi;
  using mask_type = basic_simd_mask<T, Abi>;
  static constexpr granum::detail::Constant<Abi::impl_size> size = {};

  basic_simd() = default;
  template <class U>
    requires(std::is_convertible_v<U, T> && !granum::detail::LaneGenerator<U>)
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd(U&& value)
      : basic_simd([x = static_cast<T>(value)](std::size_t) { return x; }) {}
  template <granum::detail::LaneGenerator G>
  KOKKOS_FORCEINLINE_FUNCTION constexpr explicit basic_simd(G&& generator) {
    granum::detail::generate_lanes<T, T>(impl_lanes, generator, std::make_index_sequence<Abi::impl_size>());
  }
  // The conversion is explicit if it could lose a value.
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION constexpr explicit(!requires(U u) { T{u}; }) basic_simd(const basic_simd<U, Abi>& other)
      : basic_simd([&](std::size_t i) { return other[i]; }) {}
  template <class U, class... Flags>
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd(const U* memory, simd_flags<Flags...>)
      : basic_simd([=](std::size_t i) { return memory[i]; }) {}
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION constexpr explicit basic_simd(const U* memory)
      : basic_simd(memory, element_aligned_tag()) {}
  // Lanes outside the mask are 0, and their memory is not touched.
  template <class U, class... Flags>
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd(const U* memory, const mask_type& mask, simd_flags<Flags...> = {})
      : basic_simd([&](std::size_t i) { return mask[i] ? memory[i] : U(); }) {}

  template <class U, class... Flags>
  KOKKOS_FORCEINLINE_FUNCTION constexpr void copy_from(const U* memory, simd_flags<Flags...> flags) {
    *this = basic_simd(memory, flags);
  }
  template <class U, class... Flags>
  KOKKOS_FORCEINLINE_FUNCTION constexpr void copy_to(U* memory, simd_flags<Flags...>) const {
    const basic_simd copy = *this;  // so that the compiler knows that `memory` does not overlap the lanes
    for (std::size_t i = 0; i != size(); ++i) memory[i] = static_cast<U>(copy[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr T operator[](std::size_t i) const { return impl_lanes[i]; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr explicit operator T() const
    requires(Abi::impl_size == 1)
  {
    return impl_lanes[0];
  }

#define GRANUM_SIMD_UNARY(op)                                            \
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd operator op() const { \
    basic_simd result;                                                   \
    GRANUM_LANEWISE(result, op lanes(*this))                             \
    return result;                                                       \
  }
#define GRANUM_SIMD_BINARY(Result, op)                                                                        \
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Result operator op(const basic_simd& a, const basic_simd& b) { \
    Result result;                                                                                            \
    GRANUM_LANEWISE(result, lanes(a) op lanes(b))                                                             \
    return result;                                                                                            \
  }
#define GRANUM_SIMD_ASSIGNING(op)    \
  GRANUM_SIMD_BINARY(basic_simd, op) \
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd& operator op##=(const basic_simd& b) { return *this = *this op b; }
  GRANUM_SIMD_UNARY(+)
  GRANUM_SIMD_UNARY(-)
  GRANUM_SIMD_UNARY(~)
  GRANUM_SIMD_ASSIGNING(+)
  GRANUM_SIMD_ASSIGNING(-)
  GRANUM_SIMD_ASSIGNING(*)
  GRANUM_SIMD_ASSIGNING(/)
  GRANUM_SIMD_ASSIGNING(%)
  GRANUM_SIMD_ASSIGNING(&)
  GRANUM_SIMD_ASSIGNING(|)
  GRANUM_SIMD_ASSIGNING(^)
  GRANUM_SIMD_ASSIGNING(<<)
  GRANUM_SIMD_ASSIGNING(>>)
  GRANUM_SIMD_BINARY(mask_type, ==)
  GRANUM_SIMD_BINARY(mask_type, !=)
  GRANUM_SIMD_BINARY(mask_type, <)
  GRANUM_SIMD_BINARY(mask_type, <=)
  GRANUM_SIMD_BINARY(mask_type, >)
  GRANUM_SIMD_BINARY(mask_type, >=)
#undef GRANUM_SIMD_UNARY
#undef GRANUM_SIMD_BINARY
#undef GRANUM_SIMD_ASSIGNING

  static constexpr bool impl_is_vector = Register::is_vector;
  typename Register::type impl_lanes;
};

// A scalar operand is passed by value, so that it can be a static constexpr member, to which a GPU cannot refer.
#define GRANUM_SIMD_WITH_SCALAR(op)                                                                        \
  template <class T, class U, class Abi>                                                                   \
    requires std::is_arithmetic_v<U>                                                                       \
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd<T, Abi> operator op(const basic_simd<T, Abi>& a, U b) { \
    return a op basic_simd<T, Abi>(b);                                                                     \
  }                                                                                                        \
  template <class T, class U, class Abi>                                                                   \
    requires std::is_arithmetic_v<U>                                                                       \
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd<T, Abi> operator op(U a, const basic_simd<T, Abi>& b) { \
    return basic_simd<T, Abi>(a) op b;                                                                     \
  }                                                                                                        \
  template <class T, class U, class Abi>                                                                   \
    requires std::is_arithmetic_v<U>                                                                       \
  KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd<T, Abi>& operator op##=(basic_simd<T, Abi>& a, U b) {   \
    return a = a op b;                                                                                     \
  }
GRANUM_SIMD_WITH_SCALAR(+)
GRANUM_SIMD_WITH_SCALAR(-)
GRANUM_SIMD_WITH_SCALAR(*)
GRANUM_SIMD_WITH_SCALAR(/)
GRANUM_SIMD_WITH_SCALAR(<<)
GRANUM_SIMD_WITH_SCALAR(>>)
#undef GRANUM_SIMD_WITH_SCALAR

// N = 0 chooses the width that suits the target processor.
template <class T, int N = 0>
using simd = basic_simd<T, simd_abi::fixed_size<N == 0 ? granum::detail::default_lanes<T> : N>>;
template <class T, int N = 0>
using simd_mask = basic_simd_mask<T, simd_abi::fixed_size<N == 0 ? granum::detail::default_lanes<T> : N>>;

// Takes each lane from `a` where the mask is true, and from `b` elsewhere.
template <class T, class Abi>
KOKKOS_FORCEINLINE_FUNCTION constexpr basic_simd<T, Abi> condition(const basic_simd_mask<T, Abi>& mask,
                                                                   const std::type_identity_t<basic_simd<T, Abi>>& a,
                                                                   const std::type_identity_t<basic_simd<T, Abi>>& b) {
  basic_simd<T, Abi> result;
  GRANUM_LANEWISE(result, lanes(mask) ? lanes(a) : lanes(b))
  return result;
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T condition(bool holds, const T& a, const T& b) {
  return holds ? a : b;
}

}  // namespace Kokkos::Experimental

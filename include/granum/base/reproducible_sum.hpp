// granum::ReproducibleSum: a floating-point sum whose bits do not depend on the order of its terms.
#pragma once

#include <granum/base/bits.hpp>
#include <granum/base/math.hpp>
#include <granum/base/reduction_identity.hpp>

namespace granum {

// Every term is cut into digits of 62 bits at fixed binary places, and each place is summed as an integer, which is
// exact in any order. Three places are kept: that of the largest term's first digit, and the two below it.
template <class T>
class ReproducibleSum {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "ReproducibleSum: give float or double");

 public:
  KOKKOS_FORCEINLINE_FUNCTION ReproducibleSum& operator+=(T term) {
    double rest = term * scale_;
    if (exponent_of(rest) >= digit_bits) [[unlikely]] {
      const int exponent = exponent_of(term);
      if (exponent > Kokkos::max_exponent_v<double> - 1) return note_special(term);
      raise_to((exponent - lowest_unit) / digit_bits);
      rest = term * scale_;
    }
    // A term's bits seldom reach the places that need a test.
    const int exponent = exponent_of(rest);
    rest = take_digit(0, rest);
    if (Kokkos::digits_v<T> < digit_bits / 2 && exponent >= Kokkos::digits_v<T>) return *this;
    rest = take_digit(1, rest);
    if (exponent < Kokkos::digits_v<T> - digit_bits) take_digit(2, rest);
    return *this;
  }
  KOKKOS_FORCEINLINE_FUNCTION ReproducibleSum& operator-=(T term) { return *this += -term; }

  KOKKOS_FUNCTION ReproducibleSum& operator+=(ReproducibleSum other) {
    raise_to(other.place_);
    other.raise_to(place_);
    for (int d = 0; d < places; ++d) sum_[d] += other.sum_[d];
    specials_ |= other.specials_;
    return *this;
  }

  // The kept digits, rounded once.
  KOKKOS_FUNCTION T value() const {
    if (specials_ != 0)
      return specials_ == positive ? Kokkos::infinity_v<T>
                                   : (specials_ == negative ? -Kokkos::infinity_v<T> : Kokkos::quiet_NaN_v<T>);
    ReproducibleSum size = carried(1);
    const bool is_negative = size.sum_[0] < 0;
    if (is_negative) size = carried(-1);

    // Shifts in lower places until there are more bits than T has. The last bit then tells whether any were left out.
    auto bits = static_cast<__uint128_t>(size.sum_[0]);
    int unit = lowest_unit + digit_bits * place_;
    for (int d = 1; d < places; ++d) {
      if (bits >> digit_bits != 0) {
        bits |= size.sum_[d] != 0 ? 1 : 0;
      } else {
        bits = bits << digit_bits | size.sum_[d];
        unit -= digit_bits;
      }
    }
    const T result = Kokkos::ldexp(static_cast<T>(bits), unit);
    return is_negative ? -result : result;
  }

 private:
  static constexpr int places = 3;
  static constexpr int digit_bits = 62;
  // The exponent of a 1 in place 0. One place then spans 2^-44 to 2^18, which holds most floats whole.
  static constexpr int lowest_unit = -974;
  enum : unsigned { positive = 1, negative = 2 };

  // Read from the bits, which -ffast-math leaves alone.
  KOKKOS_FORCEINLINE_FUNCTION static int exponent_of(double x) {
    return static_cast<int>(Kokkos::bit_cast<std::uint64_t>(x) << 1 >> 53) - 1023;
  }

  KOKKOS_FORCEINLINE_FUNCTION double take_digit(int d, double rest) {
    const auto digit = static_cast<std::int64_t>(rest);
    sum_[d] += digit;
    return (rest - static_cast<double>(digit)) * 0x1p62;
  }

  KOKKOS_FORCEINLINE_FUNCTION void raise_to(int place) {
    if (place <= place_) return;
    const int shift = place - place_;
    sum_[2] = shift == 1 ? sum_[1] : (shift == 2 ? sum_[0] : 0);
    sum_[1] = shift == 1 ? sum_[0] : 0;
    sum_[0] = 0;
    place_ = place;
    scale_ = Kokkos::bit_cast<double>(static_cast<std::uint64_t>(1023 - lowest_unit - digit_bits * place) << 52);
  }

  // A NaN counts as both infinities.
  KOKKOS_FORCEINLINE_FUNCTION ReproducibleSum& note_special(double term) {
    const auto bits = Kokkos::bit_cast<std::uint64_t>(term);
    specials_ |= bits << 12 != 0 ? positive | negative : (bits >> 63 != 0 ? negative : positive);
    return *this;
  }

  // The sum times `sign`, with one digit that is not negative in each lower place.
  KOKKOS_FUNCTION ReproducibleSum carried(int sign) const {
    ReproducibleSum result = *this;
    for (__int128_t& sum : result.sum_) sum *= sign;
    for (int d = places - 1; d > 0; --d) {
      result.sum_[d - 1] += result.sum_[d] >> digit_bits;
      result.sum_[d] &= (std::int64_t{1} << digit_bits) - 1;
    }
    return result;
  }

  __int128_t sum_[places] = {};
  double scale_ = 0x1p974;  // turns a term into units of the first kept place
  int place_ = 0;
  unsigned specials_ = 0;
};

}  // namespace granum

template <class T>
struct Kokkos::reduction_identity<granum::ReproducibleSum<T>> {
  KOKKOS_FUNCTION static granum::ReproducibleSum<T> sum() { return {}; }
};

// granum::ReproducibleSum: a floating-point sum whose bits do not depend on the order of its terms.
#pragma once

#include <granum/numerics/bits.hpp>
#include <granum/numerics/math.hpp>
#include <granum/numerics/reduction_identity.hpp>
#include <granum/numerics/word.hpp>

namespace granum {

// A floating-point sum that has the same bits in any order, for use as the value of a reduction.
// Every term is cut into digits of 62 bits at fixed binary places, and each place is summed as an integer, which is
// exact in any order. Three places are kept: that of the largest term's first digit, and the two below it.
template <class T>
class ReproducibleSum {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "ReproducibleSum: give float or double");

 public:
  KOKKOS_FORCEINLINE_FUNCTION ReproducibleSum& operator+=(T term) {
    settle();
    waiting_ = term;
    return *this;
  }
  KOKKOS_FORCEINLINE_FUNCTION ReproducibleSum& operator-=(T term) { return *this += -term; }

  KOKKOS_FUNCTION ReproducibleSum& operator+=(ReproducibleSum other) {
    other.settle();
    raise_to(other.place_);
    other.raise_to(place_);
    for (int d = 0; d < places; ++d) sum_[d] += other.sum_[d];
    specials_ |= other.specials_;
    return *this;
  }

  // The kept digits, rounded once.
  KOKKOS_FUNCTION T value() const {
    ReproducibleSum all = *this;
    all.settle();
    return all.rounded();
  }

  // The engines run `count` iterations, at most `Most`, as one batch. The loop over them only collects each one's last
  // term, so it vectorizes on a CPU and its loads overlap on a GPU. The terms are added afterwards.
  static constexpr bool impl_adds_batches = true;
  GRANUM_ALLOW_HOST_CALLS
  template <int Most, class Iteration>
  KOKKOS_FORCEINLINE_FUNCTION void impl_add_batch(int count, const Iteration& iteration) {
    settle();
    T terms[Most];
    GRANUM_UNROLL
    for (int k = 0; k < count; ++k) {
      iteration(k);
      terms[k] = waiting_;
      waiting_ = 0;
    }
#ifdef GRANUM_DEVICE_PASS
    GRANUM_UNROLL
    for (int k = 0; k < count; ++k) add(terms[k]);
#else
    add_side_by_side(terms, count);
#endif
  }

 private:
  using Bits = detail::Word<sizeof(T)>;
  static constexpr int places = 3;
  static constexpr int digit_bits = 62;
  // The exponent of a 1 in place 0. One place then spans 2^-44 to 2^18, which holds most floats whole.
  static constexpr int lowest_unit = -974;
  // Most terms start in the first place, and end there or, as doubles, in the second.
  static constexpr int usual_places = std::is_same_v<T, float> ? 1 : 2;
  static constexpr int lowest_usual = Kokkos::digits_v<T> - (usual_places - 1) * digit_bits;
  enum : unsigned { positive = 1, negative = 2 };

  // Read from the bits, which -ffast-math leaves alone.
  KOKKOS_FORCEINLINE_FUNCTION static int exponent_of(double x) {
    return static_cast<int>(Kokkos::bit_cast<std::uint64_t>(x) << 1 >> 53) - 1023;
  }
  KOKKOS_FORCEINLINE_FUNCTION static int exponent_of(float x) {
    return static_cast<int>(Kokkos::bit_cast<std::uint32_t>(x) << 1 >> 24) - 127;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(T term) {
    double rest = term * scale_;
    const std::uint64_t unsigned_bits = Kokkos::bit_cast<std::uint64_t>(rest) << 1;
    if (unsigned_bits - (std::uint64_t{1023 + lowest_usual} << 53) < std::uint64_t{digit_bits - lowest_usual} << 53)
        [[likely]] {
      for (int d = 0; d < usual_places; ++d) sum_[d] += cut_digit(rest);
      return;
    }
    if (exponent_of(rest) >= digit_bits) {
      const int exponent = exponent_of(term);
      if (exponent >= Kokkos::max_exponent_v<T>) return note_special(term);
      raise_to((exponent - lowest_unit) / digit_bits);
      rest = term * scale_;
    }
    for (int d = 0; d < places; ++d) sum_[d] += cut_digit(rest);
  }

  KOKKOS_FORCEINLINE_FUNCTION void settle() {
    if (Kokkos::bit_cast<Bits>(waiting_) != 0) add(waiting_);
    waiting_ = 0;
  }

  void add_side_by_side(const T* terms, int count) {
    // Without their signs, the bits are ordered like the sizes. Zeros count as neither the largest nor the smallest.
    Bits largest = 0;
    Bits below_smallest = ~Bits{0};
    for (int k = 0; k < count; ++k) {
      const Bits size = Kokkos::bit_cast<Bits>(terms[k]) << 1;
      largest = size > largest ? size : largest;
      below_smallest = size - 1 < below_smallest ? size - 1 : below_smallest;
    }
    const int highest = exponent_of(Kokkos::bit_cast<T>(largest >> 1));
    if (highest >= Kokkos::max_exponent_v<T>) [[unlikely]] {
      for (int k = 0; k < count; ++k) add(terms[k]);
      return;
    }
    raise_to((highest - lowest_unit) / digit_bits);
    if (exponent_of(Kokkos::bit_cast<T>(below_smallest >> 1) * scale_) >= lowest_usual)
      add_digits<usual_places>(terms, count);
    else
      add_digits<places>(terms, count);
  }

  template <int Places>
  void add_digits(const T* terms, int count) {
    // A sum that wraps round and the sum of the upper halves together give the whole.
    std::uint64_t wrapped[Places] = {};
    std::int64_t upper[Places] = {};
    for (int k = 0; k < count; ++k) {
      double rest = terms[k] * scale_;
      for (int d = 0; d < Places; ++d) {
        const std::int64_t digit = cut_digit(rest);
        wrapped[d] += digit;
        upper[d] += digit >> 32;
      }
    }
    for (int d = 0; d < Places; ++d)
      sum_[d] += (__int128_t{upper[d]} << 32) + (wrapped[d] - (static_cast<std::uint64_t>(upper[d]) << 32));
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t cut_digit(double& rest) {
    const auto digit = static_cast<std::int64_t>(rest);
    rest = (rest - static_cast<double>(digit)) * 0x1p62;
    return digit;
  }

  KOKKOS_FORCEINLINE_FUNCTION void raise_to(int place) {
    if (place <= place_) return;
    const int shift = place - place_;
    sum_[2] = shift == 1 ? sum_[1] : (shift == 2 ? sum_[0] : 0);
    sum_[1] = shift == 1 ? sum_[0] : 0;
    sum_[0] = 0;
    place_ = static_cast<std::int16_t>(place);
    scale_ = Kokkos::bit_cast<double>(static_cast<std::uint64_t>(1023 - lowest_unit - digit_bits * place) << 52);
  }

  // A NaN counts as both infinities.
  KOKKOS_FORCEINLINE_FUNCTION void note_special(double term) {
    const auto bits = Kokkos::bit_cast<std::uint64_t>(term);
    specials_ |= bits << 12 != 0 ? positive | negative : (bits >> 63 != 0 ? negative : positive);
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

  KOKKOS_FUNCTION T rounded() const {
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

  __int128_t sum_[places] = {};
  double scale_ = 0x1p974;  // turns a term into units of the first kept place
  T waiting_ = 0;
  std::int16_t place_ = 0;
  std::uint16_t specials_ = 0;
};

}  // namespace granum

template <class T>
struct Kokkos::reduction_identity<granum::ReproducibleSum<T>> {
  KOKKOS_FUNCTION static granum::ReproducibleSum<T> sum() { return {}; }
};

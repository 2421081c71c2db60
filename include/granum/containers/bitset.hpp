// Bitset: a fixed number of bits that many threads may set and reset at once.
#pragma once

#include <granum/atomic/atomics.hpp>
#include <granum/numerics/bits.hpp>
#include <granum/parallel/reduce.hpp>
#include <granum/utility/pair.hpp>
#include <granum/view/deep_copy.hpp>

namespace granum::detail {

template <class Device>
struct CountBits {
  KOKKOS_FUNCTION void operator()(unsigned w, unsigned& total) const { total += Kokkos::popcount(words(w)); }
  Kokkos::View<const unsigned*, Device> words;
};

}  // namespace granum::detail

namespace Kokkos {

template <class Device = DefaultExecutionSpace>
class ConstBitset {
 public:
  using execution_space = typename Device::execution_space;
  using size_type = unsigned;

  KOKKOS_FUNCTION unsigned size() const { return size_; }
  KOKKOS_FUNCTION constexpr bool is_allocated() const { return words_.is_allocated(); }
  // Returns false for an index past the end.
  KOKKOS_FUNCTION bool test(unsigned i) const { return i < size_ && (word(i / word_bits) & bit(i)) != 0; }

  unsigned count() const {
    unsigned total = 0;
    Kokkos::parallel_reduce("Kokkos::Bitset::count", RangePolicy<execution_space>(0, words_.size()),
                            granum::detail::CountBits<Device>{words_}, total);
    return total;
  }

  const auto& impl_words() const { return words_; }

 protected:
  static constexpr unsigned word_bits = 32;
  KOKKOS_FUNCTION static unsigned bit(unsigned i) { return 1U << i % word_bits; }
  KOKKOS_FUNCTION unsigned word(unsigned w) const { return Kokkos::atomic_load(&words_(w)); }

  // The bits past the end are always 0.
  View<unsigned*, Device> words_;
  unsigned size_ = 0;
};

// A fixed number of bits, which kernels can set, reset and test at once.
template <class Device = DefaultExecutionSpace>
class Bitset : public ConstBitset<Device> {
  using Base = ConstBitset<Device>;
  using Base::bit;
  using Base::size_;
  using Base::word_bits;
  using Base::words_;

 public:
  static constexpr unsigned BIT_SCAN_REVERSE = 1;
  static constexpr unsigned MOVE_HINT_BACKWARD = 2;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_FORWARD = 0;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_FORWARD = BIT_SCAN_REVERSE;
  static constexpr unsigned BIT_SCAN_FORWARD_MOVE_HINT_BACKWARD = MOVE_HINT_BACKWARD;
  static constexpr unsigned BIT_SCAN_REVERSE_MOVE_HINT_BACKWARD = BIT_SCAN_REVERSE | MOVE_HINT_BACKWARD;

  Bitset() = default;
  Bitset(unsigned size) : Bitset(view_alloc("Kokkos::Bitset"), size) {}
  template <granum::detail::OptionsArgument Options>
  Bitset(const Options& options, unsigned size) {
    static_assert(Options::initializes, "Bitset: the bits always start as 0; leave out WithoutInitializing");
    // Even an empty Bitset has a word, so that it counts as allocated.
    words_ = View<unsigned*, Device>(options, size == 0 ? 1 : (size - 1) / word_bits + 1);
    size_ = size;
  }

  void set() {
    if (size_ == 0) return;
    Kokkos::deep_copy(words_, ~0U);
    Kokkos::deep_copy(Kokkos::subview(words_, words_.size() - 1), last_word_mask());
  }
  void reset() { Kokkos::deep_copy(words_, 0U); }
  void clear() { reset(); }

  // These return whether the call changed the bit.
  KOKKOS_FUNCTION bool set(unsigned i) const {
    return i < size_ && (Kokkos::atomic_fetch_or(&words_(i / word_bits), bit(i)) & bit(i)) == 0;
  }
  KOKKOS_FUNCTION bool reset(unsigned i) const {
    return i < size_ && (Kokkos::atomic_fetch_and(&words_(i / word_bits), ~bit(i)) & bit(i)) != 0;
  }

  // A search looks only at the word that holds bit `hint`. It returns true and the bit that it found, or false and a
  // hint in the next word. So max_hint() searches cover the whole set.
  KOKKOS_FUNCTION unsigned max_hint() const { return size_ == 0 ? 0 : static_cast<unsigned>(words_.size()); }
  KOKKOS_FUNCTION pair<bool, unsigned> find_any_set_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, 0);
  }
  KOKKOS_FUNCTION pair<bool, unsigned> find_any_unset_near(unsigned hint, unsigned direction = 0) const {
    return find_near(hint, direction, ~0U);
  }

 private:
  // The bits of the last word that belong to the set.
  KOKKOS_FUNCTION unsigned last_word_mask() const { return ~0U >> (word_bits - size_ % word_bits) % word_bits; }

  // `flip` is 0 to look for a set bit, and all ones to look for an unset one.
  KOKKOS_FUNCTION pair<bool, unsigned> find_near(unsigned hint, unsigned direction, unsigned flip) const {
    const unsigned count = max_hint();
    if (count == 0) return {false, 0};
    const unsigned w = hint / word_bits < count ? hint / word_bits : 0;
    const int start = static_cast<int>(hint % word_bits);
    const unsigned wanted = (this->word(w) ^ flip) & (w == count - 1 ? last_word_mask() : ~0U);
    if (wanted == 0) {
      const unsigned next_word = (w + (direction & MOVE_HINT_BACKWARD ? count - 1 : 1)) % count;
      return {false, next_word * word_bits + start};
    }
    // Rotating the word lets the search begin at `start` and wrap around.
    const int found = direction & BIT_SCAN_REVERSE ? start - countl_zero(rotr(wanted, start + 1))
                                                   : start + countr_zero(rotr(wanted, start));
    return {true, w * word_bits + static_cast<unsigned>(found) % word_bits};
  }
};

template <class To, class From>
void deep_copy(ConstBitset<To>& to, const ConstBitset<From>& from) {
  if (to.size() != from.size())
    granum::detail::raise("deep_copy: Bitset \"%s\" has %u bits but \"%s\" has %u; make them equally long",
                          to.impl_words().label().c_str(), to.size(), from.impl_words().label().c_str(), from.size());
  if (to.size() != 0) Kokkos::deep_copy(to.impl_words(), from.impl_words());
}

}  // namespace Kokkos

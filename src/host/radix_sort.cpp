// A parallel radix sort, least significant byte first.
#include <granum/runtime/sort.hpp>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <granum/runtime/memory.hpp>

#include "host/workers.hpp"

namespace granum::detail::host {
namespace {

constexpr int digit_bits = 8;
constexpr std::size_t digits = std::size_t{1} << digit_bits;
// Below this, clearing and summing the counts takes longer than an insertion sort.
constexpr std::size_t fewest_for_radix = 48;
// Fewer keys than this do not pay for waking a worker.
constexpr std::size_t keys_per_worker = 8192;

// Turns a key's bits into an unsigned number that sorts in the same order.
template <class Key>
class KeyEncoder {
 public:
  explicit KeyEncoder(KeyKind kind)
      : flip_(kind == KeyKind::unsigned_integer ? 0 : sign), negative_(kind == KeyKind::floating ? ~Key{0} : 0) {}

  // Negating a negative float's magnitude also maps -0 to 0.
  Key operator()(Key key) const {
    const Key mask = (key & sign) != 0 ? negative_ : 0;
    return static_cast<Key>(((key ^ (mask & ~sign)) - mask) ^ flip_);
  }

 private:
  static constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);
  Key flip_;
  Key negative_;
};

template <class Key, class Payload>
void sort_by_insertion(const SortArrays<Key, Payload>& data, std::size_t count, KeyEncoder<Key> encode) {
  Key key{};
  Payload payload{};
  const SortArrays<Key, Payload> held{&key, &payload};
  for (std::size_t i = 1; i < count; ++i) {
    held.put(0, data, i);
    std::size_t at = i;
    for (; at > 0 && encode(key) < encode(data.keys[at - 1]); --at) data.put(at, data, at - 1);
    data.put(at, held, 0);
  }
}

// The passes of one sort. The keys are divided into contiguous parts, with one worker for each.
template <class Key, class Payload>
class RadixSorter {
 public:
  using Arrays = SortArrays<Key, Payload>;

  RadixSorter(Workers& workers, std::size_t count, KeyEncoder<Key> encode)
      : workers_(workers),
        count_(count),
        encode_(encode),
        parts_(std::clamp<std::size_t>(count / keys_per_worker, 1, workers.count())),
        counts_(parts_) {}

  void sort(const Arrays& data, const Arrays& spare) {
    Arrays from = data;
    Arrays to = spare;
    std::uint64_t varying = varying_bits(data.keys);
    for (int shift = 0; varying != 0; shift += digit_bits, varying >>= digit_bits) {
      // A digit in which all keys agree needs no pass.
      if (varying % digits == 0) continue;
      const DigitAt digit_at{encode_, shift, from.keys};
      count_digits(digit_at);
      turn_counts_into_offsets();
      scatter(digit_at, from, to);
      std::swap(from, to);
    }
    if (from.keys != data.keys) copy_back(from, data);
  }

 private:
  using Counts = std::array<std::size_t, digits>;

  struct DigitAt {
    std::size_t operator()(std::size_t i) const { return (encode(keys[i]) >> shift) % digits; }

    KeyEncoder<Key> encode;
    int shift;
    const Key* keys;
  };

  // Calls visit(i, digits) for runs of keys from i on. A whole run is read before any store, so that no load waits
  // for the address of the store before it.
  template <class Visit>
  static void for_each_run(const DigitAt& digit_at, std::size_t begin, std::size_t end, const Visit& visit) {
    constexpr std::size_t length = 8;
    for (; end - begin >= length; begin += length) {
      std::array<std::size_t, length> run;
      for (std::size_t k = 0; k < length; ++k) run[k] = digit_at(begin + k);
      visit(begin, run);
    }
    for (; begin < end; ++begin) visit(begin, std::array{digit_at(begin)});
  }

  // Runs task(part, begin, end) for all parts in parallel.
  template <class Task>
  void for_each_part(const Task& task) {
    const auto run_part = [&](std::size_t part) {
      if (part < parts_) task(part, count_ * part / parts_, count_ * (part + 1) / parts_);
    };
    parts_ == 1 ? run_part(0) : workers_.run(run_part);
  }

  // The bits in which any two encoded keys differ.
  std::uint64_t varying_bits(const Key* keys) {
    std::vector<Key> differences(parts_);
    for_each_part([&differences, keys, encode = encode_](std::size_t part, std::size_t begin, std::size_t end) {
      const Key first = encode(keys[0]);
      Key bits = 0;
      for (std::size_t i = begin; i < end; ++i) bits |= encode(keys[i]) ^ first;
      differences[part] = bits;
    });
    std::uint64_t varying = 0;
    for (const Key bits : differences) varying |= bits;
    return varying;
  }

  void count_digits(DigitAt digit_at) {
    for_each_part([this, digit_at](std::size_t part, std::size_t begin, std::size_t end) {
      Counts counts{};
      for_each_run(digit_at, begin, end, [&](std::size_t, const auto& run) {
        for (const std::size_t digit : run) ++counts[digit];
      });
      counts_[part] = counts;
    });
  }

  // Each count becomes the position in the output of that part's first key with that digit.
  void turn_counts_into_offsets() {
    for (std::size_t digit = 0, before = 0; digit < digits; ++digit)
      for (Counts& counts : counts_) before += std::exchange(counts[digit], before);
  }

  void scatter(const DigitAt& digit_at, const Arrays& from, const Arrays& to) {
    for_each_part([&](std::size_t part, std::size_t begin, std::size_t end) {
      // The compiler knows that the stores below cannot change these local copies.
      Counts next = counts_[part];
      const DigitAt digit = digit_at;
      const Arrays source = from;
      const Arrays target = to;
      for_each_run(digit, begin, end, [&](std::size_t first, auto places) {
        for (std::size_t& place : places) place = next[place]++;
        for (std::size_t k = 0; k < places.size(); ++k) target.put(places[k], source, first + k);
      });
    });
  }

  void copy_back(const Arrays& from, const Arrays& to) {
    for_each_part([&](std::size_t, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) to.put(i, from, i);
    });
  }

  Workers& workers_;
  const std::size_t count_;
  const KeyEncoder<Key> encode_;
  const std::size_t parts_;
  std::vector<Counts> counts_;  // one for each part
};

Allocated allocate_spare(std::size_t count, std::size_t element_bytes) {
  if (element_bytes == 0 || count < fewest_for_radix) return {{}, nullptr};
  return allocate({}, "Kokkos::sort::spare", count * element_bytes, minimum_alignment, true);
}

template <class Key, class Payload>
void sort_arrays(const Dispatch& dispatch, const RadixJob& job) {
  const SortArrays<Key, Payload> data{static_cast<Key*>(job.keys), static_cast<Payload*>(job.payload)};
  const KeyEncoder<Key> encode(job.kind);
  const Allocated spare_keys = allocate_spare(job.count, job.key_bytes);
  const Allocated spare_payload = allocate_spare(job.count, job.payload_bytes);

  Workers workers(dispatch);
  if (job.count < fewest_for_radix) return sort_by_insertion(data, job.count, encode);
  RadixSorter<Key, Payload>(workers, job.count, encode)
      .sort(data, {static_cast<Key*>(spare_keys.data), static_cast<Payload*>(spare_payload.data)});
}

template <class Key>
void sort_keys(const Dispatch& dispatch, const RadixJob& job) {
  if (job.payload_bytes == 0) return sort_arrays<Key, NoPayload>(dispatch, job);
  if (job.payload_bytes == 4) return sort_arrays<Key, std::uint32_t>(dispatch, job);
  sort_arrays<Key, std::uint64_t>(dispatch, job);
}

}  // namespace

void radix_sort(const Dispatch& dispatch, const RadixJob& job) {
  if (job.key_bytes == 1) return sort_keys<std::uint8_t>(dispatch, job);
  if (job.key_bytes == 2) return sort_keys<std::uint16_t>(dispatch, job);
  if (job.key_bytes == 4) return sort_keys<std::uint32_t>(dispatch, job);
  sort_keys<std::uint64_t>(dispatch, job);
}

}  // namespace granum::detail::host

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

// Turns a key's bits into an unsigned number of the same order.
template <class Key>
class Rank {
 public:
  explicit Rank(KeyKind kind)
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
void sort_by_insertion(const SortArrays<Key, Payload>& data, std::size_t count, Rank<Key> rank) {
  Key key{};
  Payload payload{};
  const SortArrays<Key, Payload> held{&key, &payload};
  for (std::size_t i = 1; i < count; ++i) {
    held.put(0, data, i);
    std::size_t at = i;
    for (; at > 0 && rank(key) < rank(data.keys[at - 1]); --at) data.put(at, data, at - 1);
    data.put(at, held, 0);
  }
}

template <class Key, class Payload>
void sort_arrays(const Dispatch& dispatch, const RadixJob& job) {
  const SortArrays<Key, Payload> home{static_cast<Key*>(job.keys), static_cast<Payload*>(job.payload)};
  const Rank<Key> rank(job.kind);
  const std::size_t count = job.count;
  const auto spare = [&](std::size_t bytes) {
    const bool needed = bytes != 0 && count >= fewest_for_radix;
    return needed ? allocate({}, "Kokkos::sort::spare", count * bytes, minimum_alignment, true)
                  : Allocated{{}, nullptr};
  };
  const Allocated spare_keys = spare(job.key_bytes);
  const Allocated spare_payload = spare(job.payload_bytes);

  Workers workers(dispatch);
  if (count < fewest_for_radix) return sort_by_insertion(home, count, rank);
  const std::size_t parts = std::clamp<std::size_t>(count / keys_per_worker, 1, workers.count());
  const auto in_parts = [&](const auto& task) {
    const auto part = [&](std::size_t p) {
      if (p < parts) task(p, count * p / parts, count * (p + 1) / parts);
    };
    parts == 1 ? part(0) : workers.run(part);
  };

  // Digits in which all keys agree need no pass.
  std::vector<Key> differences(parts);
  in_parts([&](std::size_t part, std::size_t begin, std::size_t end) {
    const Key first = rank(home.keys[0]);
    Key bits = 0;
    for (std::size_t i = begin; i < end; ++i) bits |= rank(home.keys[i]) ^ first;
    differences[part] = bits;
  });
  std::uint64_t varying = 0;
  for (const Key bits : differences) varying |= bits;

  SortArrays<Key, Payload> from = home;
  SortArrays<Key, Payload> to{static_cast<Key*>(spare_keys.data), static_cast<Payload*>(spare_payload.data)};
  using Counts = std::array<std::size_t, digits>;
  std::vector<Counts> places(parts);
  for (int shift = 0; varying != 0; shift += digit_bits, varying >>= digit_bits) {
    if (varying % digits == 0) continue;
    const auto digit_of = [rank, shift, keys = from.keys](std::size_t i) { return (rank(keys[i]) >> shift) % digits; };
    in_parts([&places, digit_of](std::size_t part, std::size_t begin, std::size_t end) {
      Counts counts{};
      for (std::size_t i = begin; i < end; ++i) ++counts[digit_of(i)];
      places[part] = counts;
    });
    for (std::size_t digit = 0, before = 0; digit < digits; ++digit)
      for (Counts& counts : places) before += std::exchange(counts[digit], before);
    in_parts([&](std::size_t part, std::size_t begin, std::size_t end) {
      // Local copies, which the stores below cannot alias.
      Counts next = places[part];
      const auto [digit, source, target] = std::tuple(digit_of, from, to);
      for (std::size_t i = begin; i < end; ++i) target.put(next[digit(i)]++, source, i);
    });
    std::swap(from, to);
  }
  if (from.keys != home.keys)
    in_parts([&](std::size_t, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) home.put(i, from, i);
    });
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

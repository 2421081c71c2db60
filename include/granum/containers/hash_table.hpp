// The concurrent hash table behind UnorderedMap. It chains entries within one array of slots.
#pragma once

#include <granum/backend/lock_step.hpp>
#include <granum/numerics/bits.hpp>
#include <granum/view/view.hpp>

namespace granum::detail {

// Chains are made of links. A link is the index of a slot plus `first_link`, or one of three values that end the chain.
inline constexpr std::uint32_t unused_link = 0;  // in a slot's `next`, this also marks the slot as free
inline constexpr std::uint32_t end_link = 1;
inline constexpr std::uint32_t locked_link = 2;  // a thread is appending an entry here
inline constexpr std::uint32_t first_link = 3;
// This bit is set in the `next` of an erased entry, until unlink_erased takes the entry out of its chain.
inline constexpr std::uint32_t erased_bit = 1U << 31;
inline constexpr std::uint32_t no_slot = ~0U;

// A slot has two independent parts: `head` starts the chain of the bucket with the same index, and the rest is one
// entry, which may belong to any chain. An entry takes a free slot near its bucket. Most lookups therefore touch one
// cache line, and chains stay short even in a full table.
template <class Key, class Value>
struct HashSlot {
  std::uint32_t head;
  std::uint32_t next;
  Key key;
  Value value;
};
template <class Key>
struct HashSlot<Key, void> {
  std::uint32_t head;
  std::uint32_t next;
  Key key;
};

struct HashState {
  std::uint32_t size;           // the number of entries, unless `modified` is set
  std::uint32_t modified;       // an entry was inserted or erased since `size` was counted
  std::uint32_t failed;         // an insert found the table full
  std::uint32_t erasable;       // set between begin_erase and end_erase
  std::uint32_t search_cursor;  // no slot below this index is free
};

template <class Slot, class Device>
struct HashTable {
  KOKKOS_FUNCTION std::uint32_t capacity() const { return static_cast<std::uint32_t>(slots.extent(0)); }

  // The high bits choose the bucket. A program's hash may leave them unused, so a multiplication first mixes the low
  // bits into them.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bucket_of(std::uint32_t hash) const {
    return static_cast<std::uint32_t>(std::uint64_t{hash * 0x9E3779B9U} * capacity() >> 32);
  }

  KOKKOS_FUNCTION bool holds_entry(std::uint32_t slot) const {
    const std::uint32_t next = slot < capacity() ? Atomics::load_acquire(&slots(slot).next) : unused_link;
    return next != unused_link && next < erased_bit;
  }

  // Returns the slot whose key `matches`, or no_slot. `MayChange` says whether other threads may insert or erase at the
  // same time.
  template <bool MayChange, class Matches>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t find(std::uint32_t hash, const Matches& matches) const {
#ifdef GRANUM_DEVICE_PASS
    using Key = decltype(Slot::key);
    if constexpr (MayChange && std::is_scalar_v<Key> && (sizeof(Key) == 4 || sizeof(Key) == 8))
      return find_bypassing_l1<Key>(hash, matches);
#endif
    const auto follow = [](const std::uint32_t& link) { return MayChange ? Atomics::load_acquire(&link) : link; };
    for (std::uint32_t link = follow(slots(bucket_of(hash)).head); link >= first_link;) {
      const Slot& slot = slots(link - first_link);
      if (matches(slot.key)) return follow(slot.next) < erased_bit ? link - first_link : no_slot;
      link = follow(slot.next) & ~erased_bit;
    }
    return no_slot;
  }

  struct Position {
    std::uint32_t slot;
    bool is_new;
    std::uint32_t depth;  // the number of entries before it in its chain
  };

  // Finds the entry whose key `matches`. If there is none, it locks the end of the chain, lets `fill` write a free
  // slot, and only then links that slot in, so no thread sees half an entry. The slot is no_slot if the table is full.
  template <class Matches, class Fill>
  KOKKOS_FORCEINLINE_FUNCTION Position find_or_insert(std::uint32_t hash, const Matches& matches,
                                                      const Fill& fill) const {
    const std::uint32_t bucket = bucket_of(hash);
    std::uint32_t* tail = &slots(bucket).head;
    Position position{no_slot, false, 0};
    detail::retry([&] {
      const std::uint32_t link = Atomics::load_acquire(tail);
      if (link >= first_link) {
        position.slot = link - first_link;
        if (matches(slots(position.slot).key)) return true;
        tail = &slots(position.slot).next;
        ++position.depth;
      } else if (link != locked_link && Kokkos::atomic_compare_exchange(tail, link, locked_link) == link) {
        position.slot = claim_near(bucket);
        position.is_new = true;
        if (position.slot != no_slot) fill(slots(position.slot));
        Atomics::store_release(tail, position.slot != no_slot ? position.slot + first_link : link);
      }
      return position.is_new;
    });
    return position;
  }

  // Takes the erased entries out of one bucket's chain, and frees their slots.
  KOKKOS_FUNCTION void unlink_erased(std::uint32_t bucket) const {
    for (std::uint32_t* tail = &slots(bucket).head; *tail >= first_link;) {
      Slot& slot = slots(*tail - first_link);
      if (slot.next < erased_bit) {
        tail = &slot.next;
      } else {
        *tail = slot.next & ~erased_bit;
        slot.next = unused_link;
      }
    }
  }

  // Writes only if the flag is not yet set, so that all threads can keep its cache line.
  KOKKOS_FORCEINLINE_FUNCTION static void set_flag(std::uint32_t& flag) {
    KOKKOS_IF_ON_HOST((if (Kokkos::atomic_load(&flag) != 0) return;))
    KOKKOS_IF_ON_DEVICE((if (flag != 0) return;))
    Kokkos::atomic_store(&flag, 1U);
  }

  Kokkos::View<Slot*, Device> slots;
  Kokkos::View<HashState, Device> state;

 private:
#ifdef GRANUM_DEVICE_PASS
  // On a GPU a lookup's time is set by its requests beyond the L1 cache, and each acquiring load empties that cache. A
  // load that bypasses L1 already sees everything that was written before the link that led to it. So only a match
  // needs an acquiring load, after which the caller can read the value.
  template <class Key, class Matches>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t find_bypassing_l1(std::uint32_t hash, const Matches& matches) const {
    std::uint32_t* from = &slots(bucket_of(hash)).head;
    std::uint32_t link = Gpu::load_relaxed(from);
    std::uint32_t next = erased_bit;
    for (; link >= first_link; link = next & ~erased_bit) {
      Slot& slot = slots(link - first_link);
      std::uint64_t key = 0;
      if constexpr (sizeof(Slot) % 16 == 0) {
        // The slot is aligned, so one request fetches both links and the key.
        std::uint64_t links = 0;
        Gpu::load_relaxed_pair(&slot, links, key);
        next = static_cast<std::uint32_t>(links >> 32);
      } else {
        next = Gpu::load_relaxed(&slot.next);
        key = Gpu::load_relaxed(reinterpret_cast<Word<sizeof(Key)>*>(&slot.key));
      }
      if (matches(Kokkos::bit_cast<Key>(static_cast<Word<sizeof(Key)>>(key)))) break;
      from = &slot.next;
    }
    if (link < first_link || next >= erased_bit) return no_slot;
    return (Atomics::load_acquire(from) & ~erased_bit) - first_link;
  }
#endif

  KOKKOS_FORCEINLINE_FUNCTION bool claim(std::uint32_t slot) const {
    std::uint32_t* const next = &slots(slot).next;
    return Kokkos::atomic_load(next) == unused_link &&
           Kokkos::atomic_compare_exchange(next, unused_link, end_link) == unused_link;
  }

  // Takes a free slot. It tries the group of slots around the bucket, then a few other groups, then all slots in order.
  // It returns no_slot only if the table is full.
  KOKKOS_FUNCTION std::uint32_t claim_near(std::uint32_t bucket) const {
    // The capacity is a multiple of this, so flipping the low bits of an index stays within the same few cache lines.
    constexpr std::uint32_t neighbours = 8;
    // More jumps make the search in order rarer, whose cursor all threads share, but they slow a nearly full table.
    constexpr std::uint32_t jumps = 16;
    for (std::uint32_t jump = 0, around = bucket; jump < jumps; around = bucket_of(around + ++jump)) {
      for (std::uint32_t flip = 0; flip < neighbours; ++flip)
        if (claim(around ^ flip)) return around ^ flip;
      if (Kokkos::atomic_load(&state().search_cursor) >= capacity()) return no_slot;
    }
    for (std::uint32_t slot = 0; (slot = Kokkos::atomic_fetch_add(&state().search_cursor, 1U)) < capacity();)
      if (claim(slot)) return slot;
    return no_slot;
  }
};

template <class Table>
struct CountEntries {
  KOKKOS_FUNCTION void operator()(std::uint32_t slot, std::uint32_t& count) const { count += table.holds_entry(slot); }
  Table table;
};

template <class Table>
struct UnlinkErased {
  KOKKOS_FUNCTION void operator()(std::uint32_t bucket) const { table.unlink_erased(bucket); }
  Table table;
};

}  // namespace granum::detail

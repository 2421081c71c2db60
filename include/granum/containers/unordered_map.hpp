// UnorderedMap: a map or set of fixed capacity into which many threads insert at once.
#pragma once

#include <granum/containers/functional.hpp>
#include <granum/containers/hash_histogram.hpp>
#include <granum/containers/hash_table.hpp>
#include <granum/containers/unordered_map_insert.hpp>
#include <granum/parallel/for.hpp>
#include <granum/parallel/reduce.hpp>
#include <granum/view/deep_copy.hpp>

namespace granum::detail {

// The kernel of rehash: inserts the entry in one slot of `from` into `to`.
template <class Map>
struct Reinsert {
  KOKKOS_FUNCTION void operator()(std::uint32_t slot) const {
    if (!from.valid_at(slot)) return;
    if constexpr (Map::is_set)
      to.insert(from.key_at(slot));
    else
      to.insert(from.key_at(slot), from.value_at(slot));
  }

  Map to;
  Map from;
};

// Leaves a seventh of the slots free. More free slots keep entries nearer to their buckets, but take memory.
constexpr std::size_t slots_for_entries(std::size_t entries) {
  constexpr std::size_t multiple = 128;
  return entries == 0 ? multiple : (entries * 7 / 6 + multiple - 1) / multiple * multiple;
}
// The capacity hint that gives a map with this many slots.
constexpr std::size_t entries_for_slots(std::size_t slots) { return slots * 6 / 7; }

}  // namespace granum::detail

namespace Kokkos {

// A hash map of fixed capacity, in which kernels can insert and find keys at once. With void values it is a set.
template <class Key, class Value, class Device = DefaultExecutionSpace,
          class Hasher = pod_hash<std::remove_const_t<Key>>, class EqualTo = pod_equal_to<std::remove_const_t<Key>>>
class UnorderedMap {
  template <class, class, class, class, class>
  friend class UnorderedMap;

 public:
  using declared_key_type = Key;
  using key_type = std::remove_const_t<Key>;
  using const_key_type = const key_type;
  using declared_value_type = Value;
  using value_type = std::remove_const_t<Value>;
  using const_value_type = const value_type;
  using device_type = Device;
  using execution_space = typename Device::execution_space;
  using hasher_type = Hasher;
  using equal_to_type = EqualTo;
  using size_type = std::uint32_t;
  using insert_result = UnorderedMapInsertResult;

  using declared_map_type = UnorderedMap;
  using insertable_map_type = UnorderedMap<key_type, value_type, Device, Hasher, EqualTo>;
  using modifiable_map_type = UnorderedMap<const_key_type, value_type, Device, Hasher, EqualTo>;
  using const_map_type = UnorderedMap<const_key_type, const_value_type, Device, Hasher, EqualTo>;
  using host_mirror_type =
      UnorderedMap<Key, Value, typename ViewTraits<Key, Device>::host_mirror_space, Hasher, EqualTo>;
  using HostMirror = host_mirror_type;

  static constexpr bool is_set = std::is_void_v<value_type>;
  static constexpr bool has_const_key = std::is_const_v<Key>;
  static constexpr bool has_const_value = is_set || std::is_const_v<Value>;
  static constexpr bool is_insertable_map = !has_const_key && (is_set || !has_const_value);
  static constexpr bool is_modifiable_map = has_const_key && !has_const_value;
  static constexpr bool is_const_map = has_const_key && has_const_value;
  static constexpr size_type invalid_index = granum::detail::no_slot;

 private:
  using Slot = granum::detail::HashSlot<key_type, value_type>;
  using Table = granum::detail::HashTable<Slot, Device>;
  using State = granum::detail::HashState;
  using Stored = std::conditional_t<is_set, int, value_type>;
  using Values = View<Stored*, Device>;

 public:
  using default_op_type = typename UnorderedMapInsertOpTypes<Values, size_type>::NoOp;
  using histogram_type = granum::detail::HashHistogram<Table, Device>;

  UnorderedMap(size_type capacity_hint = 0, Hasher hasher = {}, EqualTo equal_to = {})
      : UnorderedMap(view_alloc("Kokkos::UnorderedMap"), capacity_hint, hasher, equal_to) {}

  template <granum::detail::OptionsArgument Options>
  UnorderedMap(const Options& options, size_type capacity_hint = 0, Hasher hasher = {}, EqualTo equal_to = {})
      : hasher_(hasher), equal_to_(equal_to), sequential_(Options::sequential) {
    static_assert(Options::initializes, "UnorderedMap: a map always starts empty; leave out WithoutInitializing");
    const std::size_t slots = granum::detail::slots_for_entries(capacity_hint);
    if (slots > granum::detail::erased_bit - granum::detail::first_link)
      granum::detail::raise("UnorderedMap \"%s\": %u entries are too many; split them into maps of at most 1.8e9",
                            options.label.c_str(), capacity_hint);
    table_.slots = decltype(table_.slots)(options, slots);
    table_.state = decltype(table_.state)(options);
  }

  // Shares the entries of a map whose keys or values are less const.
  template <class K, class V>
    requires(std::is_same_v<const_map_type, typename UnorderedMap<K, V, Device, Hasher, EqualTo>::const_map_type> &&
             (has_const_key || !std::is_const_v<K>) && (has_const_value || !std::is_const_v<V>))
  KOKKOS_FUNCTION UnorderedMap(const UnorderedMap<K, V, Device, Hasher, EqualTo>& other)
      : table_(other.table_), hasher_(other.hasher_), equal_to_(other.equal_to_), sequential_(other.sequential_) {}

  // Members that the host calls.

  void clear() {
    Kokkos::deep_copy(table_.slots, Slot());
    set_state({});
  }

  // Moves the entries to a new table with room for `capacity_hint` entries, or for all of them if they are more. Other
  // copies of this map keep the old table.
  bool rehash(size_type capacity_hint = 0, bool /*bounded_insert*/ = true) {
    static_assert(is_insertable_map, "UnorderedMap: a map with const keys or values cannot be rehashed");
    const size_type count = size();
    UnorderedMap rehashed = empty_like(*this, count > capacity_hint ? count : capacity_hint);
    if (count > 0)
      for_each_slot("Kokkos::UnorderedMap::rehash", granum::detail::Reinsert<UnorderedMap>{rehashed, *this});
    *this = rehashed;
    return true;
  }

  size_type size() const {
    State now = state();
    if (now.modified != 0) {
      Kokkos::parallel_reduce("Kokkos::UnorderedMap::size", all_slots(), granum::detail::CountEntries<Table>{table_},
                              now.size);
      now.modified = 0;
      set_state(now);
    }
    return now.size;
  }

  histogram_type get_histogram() const { return histogram_type(table_); }

  bool failed_insert() const { return state().failed != 0; }
  void reset_failed_insert_flag() { update_state(&State::failed, 0); }

  // Between begin_erase and end_erase, kernels may erase but not insert. Other entries keep their indices.
  bool erasable() const { return is_insertable_map && state().erasable != 0; }
  bool begin_erase() { return is_insertable_map && update_state(&State::erasable, 1); }
  bool end_erase() {
    if (!erasable()) return false;
    for_each_slot("Kokkos::UnorderedMap::end_erase", granum::detail::UnlinkErased<Table>{table_});
    update_state(&State::search_cursor, 0);
    return update_state(&State::erasable, 0);
  }

  template <class K, class V, class D>
  void allocate_view(const UnorderedMap<K, V, D, Hasher, EqualTo>& source) {
    *this = empty_like(source, granum::detail::entries_for_slots(source.capacity()));
  }
  template <class K, class V, class D>
  void deep_copy_view(const UnorderedMap<K, V, D, Hasher, EqualTo>& source) {
    if (capacity() != source.capacity())
      granum::detail::raise(
          "deep_copy: UnorderedMap \"%s\" has a capacity of %u but \"%s\" of %u; use create_mirror or allocate_view",
          table_.slots.label().c_str(), capacity(), source.table_.slots.label().c_str(), source.capacity());
    Kokkos::deep_copy(table_.slots, source.table_.slots);
    Kokkos::deep_copy(table_.state, source.table_.state);
    hasher_ = source.hasher_;
    equal_to_ = source.equal_to_;
  }
  template <class K, class V, class D>
  void create_copy_view(const UnorderedMap<K, V, D, Hasher, EqualTo>& source) {
    UnorderedMap copy = empty_like(source, granum::detail::entries_for_slots(source.capacity()));
    copy.deep_copy_view(source);
    *this = copy;
  }

  // Members that kernels call.

  KOKKOS_FUNCTION constexpr bool is_allocated() const { return table_.slots.is_allocated(); }
  KOKKOS_FUNCTION size_type capacity() const { return table_.capacity(); }
  KOKKOS_FUNCTION size_type hash_capacity() const { return capacity(); }

  // Fails only if the map already holds capacity() entries, or between begin_erase and end_erase.
  template <class Operation = default_op_type>
  KOKKOS_FUNCTION insert_result insert(const key_type& key, const Stored& value = Stored(),
                                       [[maybe_unused]] Operation operation = {}) const {
    static_assert(is_insertable_map, "UnorderedMap: a map with const keys or values takes no new entries");
    static_assert(!is_set || std::is_same_v<Operation, default_op_type>,
                  "UnorderedMap: a set has no values to combine");
    if (table_.state().erasable != 0) return {};
    const auto position = table_.find_or_insert(hasher_(key), Matches{equal_to_, key}, Fill{key, value});
    if (position.slot == invalid_index) {
      Table::set_flag(table_.state().failed);
    } else if (position.is_new) {
      Table::set_flag(table_.state().modified);
    } else if constexpr (!std::is_same_v<Operation, default_op_type>) {
      // The operation expects a View of all values, but they are spread over the slots. It gets a View that is shifted
      // so that this one index reaches the right value.
      operation.op(Values(&table_.slots(position.slot).value - position.slot, position.slot + 1), position.slot, value);
    }
    return {position.slot, position.is_new, position.depth};
  }

  KOKKOS_FUNCTION bool erase(const key_type& key) const {
    using granum::detail::erased_bit;
    const size_type index = is_insertable_map && table_.state().erasable != 0 ? find(key) : invalid_index;
    if (index == invalid_index) return false;
    Table::set_flag(table_.state().modified);
    return Kokkos::atomic_fetch_or(&table_.slots(index).next, erased_bit) < erased_bit;
  }

  KOKKOS_FUNCTION size_type find(const key_type& key) const {
    return table_.template find<is_insertable_map>(hasher_(key), Matches{equal_to_, key});
  }
  KOKKOS_FUNCTION bool exists(const key_type& key) const { return find(key) != invalid_index; }

  KOKKOS_FUNCTION bool valid_at(size_type index) const { return table_.holds_entry(index); }
  KOKKOS_FUNCTION key_type key_at(size_type index) const { return table_.slots(index).key; }
  KOKKOS_FUNCTION std::conditional_t<has_const_value, Stored, Stored&> value_at(size_type index) const
    requires(!is_set)
  {
    return table_.slots(index).value;
  }

 private:
  struct Matches {
    KOKKOS_FUNCTION bool operator()(const key_type& other) const { return equal_to(other, key); }
    const EqualTo& equal_to;
    const key_type& key;
  };
  struct Fill {
    KOKKOS_FUNCTION void operator()(Slot& slot) const {
      slot.key = key;
      if constexpr (!is_set) slot.value = value;
    }
    const key_type& key;
    const Stored& value;
  };

  template <class Source>
  static UnorderedMap empty_like(const Source& source, std::size_t capacity_hint) {
    const std::string label = source.table_.slots.label();
    const auto hint = static_cast<size_type>(capacity_hint);
    if constexpr (can_be_sequential)
      if (source.sequential_) return {view_alloc(label, SequentialHostInit), hint, source.hasher_, source.equal_to_};
    return {view_alloc(label), hint, source.hasher_, source.equal_to_};
  }

  auto all_slots() const { return RangePolicy<execution_space, IndexType<size_type>>(0, capacity()); }

  // A map made with SequentialHostInit may have Views as values. Those are copied by a plain loop, because a View that
  // is copied inside a kernel does not own its elements.
  template <class Body>
  void for_each_slot(const char* label, const Body& body) const {
    if constexpr (can_be_sequential)
      if (sequential_) {
        for (size_type slot = 0; slot < capacity(); ++slot) body(slot);
        return;
      }
    Kokkos::parallel_for(label, all_slots(), body);
    execution_space().fence(label);
  }

  State state() const {
    State copy{};
    Kokkos::deep_copy(copy, table_.state);
    return copy;
  }
  void set_state(const State& wanted) const { Kokkos::deep_copy(table_.state, wanted); }
  // Sets one field of the state, and returns whether its value changed.
  bool update_state(std::uint32_t State::*field, std::uint32_t value) {
    State now = state();
    if (now.*field == value) return false;
    now.*field = value;
    set_state(now);
    return true;
  }

  static constexpr bool can_be_sequential =
      granum::detail::host_reaches(granum::detail::kind_of<typename Device::memory_space>);

  Table table_;
  Hasher hasher_;
  EqualTo equal_to_;
  bool sequential_;
};

template <class TK, class TV, class TD, class FK, class FV, class FD, class Hasher, class EqualTo>
void deep_copy(UnorderedMap<TK, TV, TD, Hasher, EqualTo>& to, const UnorderedMap<FK, FV, FD, Hasher, EqualTo>& from) {
  to.deep_copy_view(from);
}

template <class Key, class Value, class Device, class Hasher, class EqualTo>
auto create_mirror(const UnorderedMap<Key, Value, Device, Hasher, EqualTo>& source) {
  typename UnorderedMap<Key, Value, Device, Hasher, EqualTo>::host_mirror_type mirror;
  mirror.allocate_view(source);
  return mirror;
}

}  // namespace Kokkos

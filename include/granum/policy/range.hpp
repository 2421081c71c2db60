// RangePolicy: a loop over one index.
#pragma once

#include <granum/policy/traits.hpp>

namespace Kokkos {

// The indices from `begin` up to but not including `end`. The template arguments are optional and come in any order: an
// execution space, a work tag, IndexType, Schedule and LaunchBounds.
template <class... Args>
class RangePolicy : public granum::detail::PolicyTraits<Args...> {
 public:
  using traits = granum::detail::PolicyTraits<Args...>;
  using execution_space = typename traits::execution_space;
  using execution_type = execution_space;
  using index_type = typename traits::index_type;
  using execution_policy = RangePolicy;
  using member_type = index_type;
  struct WorkRange;  // defined in compat/policy_extras.hpp

  RangePolicy() = default;

  template <granum::detail::IndexArgument Begin, granum::detail::IndexArgument End>
  RangePolicy(const execution_space& space, Begin begin, End end, ChunkSize chunk = ChunkSize(0))
      : space_(space),
        begin_(granum::detail::checked_bound<index_type>(begin, "RangePolicy")),
        end_(granum::detail::checked_bound<index_type>(end, "RangePolicy")),
        chunk_(chunk.value),
        has_bounds_(true) {
    if (end_ < begin_)
      granum::detail::fail("RangePolicy: the range begins at %.0Lf, after its end at %.0Lf; put the lower bound first",
                           static_cast<long double>(begin_), static_cast<long double>(end_));
  }

  template <granum::detail::IndexArgument Begin, granum::detail::IndexArgument End>
  RangePolicy(Begin begin, End end, ChunkSize chunk = ChunkSize(0))
      : RangePolicy(execution_space(), begin, end, chunk) {}

  template <class... Other>
  RangePolicy(const RangePolicy<Other...>& other)
      : RangePolicy(other.space(), other.begin(), other.end(), ChunkSize(other.chunk_)) {}

  KOKKOS_FUNCTION const execution_space& space() const { return space_; }
  KOKKOS_FUNCTION index_type begin() const { return begin_; }
  KOKKOS_FUNCTION index_type end() const { return end_; }
  index_type chunk_size() const { return static_cast<index_type>(chunk_ > 0 ? chunk_ : has_bounds_ ? 1 : 0); }

  RangePolicy& set_chunk_size(int chunk) {
    chunk_ = chunk;
    return *this;
  }

  static constexpr int impl_rank = 1;
  static constexpr bool impl_first_fastest = true;
  using impl_index = index_type;

  granum::detail::Box impl_shape() const {
    granum::detail::Box box;
    box.begin[0] = static_cast<std::int64_t>(begin_);
    box.end[0] = static_cast<std::int64_t>(end_);
    box.schedule = {traits::impl_dynamic, chunk_};
    return box;
  }

 private:
  template <class...>
  friend class RangePolicy;

  execution_space space_;
  index_type begin_ = 0;
  index_type end_ = 0;
  int chunk_ = 0;
  bool has_bounds_ = false;  // only a default-constructed policy has none, and it reports a chunk size of 0
};

template <granum::detail::OtherThanDefault Exec, granum::detail::IndexArgument Begin, granum::detail::IndexArgument End,
          class... Chunk>
RangePolicy(const Exec&, Begin, End, Chunk...) -> RangePolicy<Exec>;

}  // namespace Kokkos

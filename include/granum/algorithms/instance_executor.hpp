// The executor that runs an algorithm from the host, as kernels on an execution space instance.
#pragma once

#include <granum/algorithms/primitives.hpp>
#include <granum/parallel/for.hpp>
#include <granum/parallel/reduce.hpp>
#include <granum/parallel/scan.hpp>
#include <granum/runtime/tools.hpp>
#include <granum/view/spare_array.hpp>

namespace granum::detail::algo {

// Describes the n elements from `first` on to the copy routines.
template <class It>
ViewDescriptor descriptor_of_range(const It& first, Index n) {
  using T = typename It::value_type;
  return {const_cast<T*>(first.impl_address()),
          sizeof(T),
          It::impl_kind,
          first.impl_allocation(),
          1,
          {static_cast<std::size_t>(n)},
          {static_cast<std::size_t>(first.impl_stride())}};
}

// Whether assigning the sequence `From` gives every element of type T one value that the host can compute.
template <class From, class T>
inline constexpr bool is_fill = false;
template <class U, class T>
inline constexpr bool is_fill<Repeated<U>, T> =
    std::is_same_v<U, T> || (std::is_arithmetic_v<U> && std::is_arithmetic_v<T>);

// This is host code. Its functions are marked KOKKOS_FUNCTION only because the algorithms that call them must be, so
// that teams can run them too.
template <class Exec>
struct InstanceExecutor {
  using execution_space = Exec;

  GRANUM_ALLOW_HOST_CALLS
  template <class S>
  KOKKOS_FUNCTION void for_each(Index n, const S& items) const {
    Kokkos::parallel_for(label, range(n), Evaluate<S>{items});
    exec.fence(label);
  }

  GRANUM_ALLOW_HOST_CALLS
  template <class Functor, class T>
  KOKKOS_FUNCTION void reduce(Index n, const Functor& functor, T& total) const {
    Kokkos::parallel_reduce(label, range(n), functor, total);
  }

  GRANUM_ALLOW_HOST_CALLS
  template <class Functor, class T>
  KOKKOS_FUNCTION void scan(Index n, const Functor& functor, T& total) const {
    Kokkos::parallel_scan(label, range(n), functor, total);
  }

  GRANUM_ALLOW_HOST_CALLS
  template <class To, class From>
  KOKKOS_FUNCTION void assign(Index n, const To& to, const From& from) const {
    if constexpr (BytewiseIterator<To> && (is_fill<From, typename To::value_type> || is_byte_copy<To, From>()))
      use_copy_routines(n, to, from);
    else
      for_each(n, algo::mapped(Assign(), to, from));
  }

  GRANUM_ALLOW_HOST_CALLS
  template <class To, class From>
  KOKKOS_FUNCTION void assign_overlapping(Index n, const To& to, const From& from, bool /*backward*/) const {
    const auto staged = temporary<typename To::value_type>(n);
    assign(n, Kokkos::Experimental::begin(staged), from);
    assign(n, to, algo::moved(Kokkos::Experimental::begin(staged)));
  }

  GRANUM_ALLOW_HOST_CALLS
  template <class It, class Keep>
  KOKKOS_FUNCTION Index compact(Index n, const It& items, const Keep& keep) const {
    using Kokkos::Experimental::begin;
    const auto staged = temporary<typename It::value_type>(n);
    Index kept = 0;
    if constexpr (BytewiseIterator<It>) {
      kept = algo::select(*this, n, keep, items, Kokkos::Experimental::begin(staged));
    } else {
      // `keep` may read an item's neighbour, so it must be done before any item is moved from.
      const auto flags = temporary<bool>(n);
      assign(n, Kokkos::Experimental::begin(flags), keep);
      kept = algo::select(*this, n, Kokkos::Experimental::begin(flags), algo::moved(items),
                          Kokkos::Experimental::begin(staged));
    }
    assign(kept, items, algo::moved(Kokkos::Experimental::begin(staged)));
    return kept;
  }

  GRANUM_ALLOW_HOST_CALLS
  KOKKOS_FUNCTION void wait_as_if_freeing() const { Kokkos::fence(label); }

  GRANUM_ALLOW_HOST_CALLS
  KOKKOS_FUNCTION Index concurrency() const { return Exec::concurrency(); }

  GRANUM_ALLOW_HOST_CALLS
  template <class... Args>
  [[noreturn]] KOKKOS_FUNCTION void report_misuse(const char* format, Args... args) const {
    detail::raise(format, name, args...);
  }

  const Exec& exec;
  const char* name;        // of the algorithm, for error messages
  std::string_view label;  // of its kernels and fences, for tools

 private:
  // Between two kinds of memory the copy routines may use the GPU, which a host instance must not do.
  template <class To, class From>
  static constexpr bool is_byte_copy() {
    if constexpr (BytewiseIterator<To> && BytewiseIterator<From>)
      return std::is_same_v<typename To::value_type, typename From::value_type> &&
             (Exec::impl_on_gpu || To::impl_kind == From::impl_kind);
    else
      return false;
  }

  auto range(Index n) const { return Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, n); }

  template <class To, class From>
  void use_copy_routines(Index n, const To& to, const From& from) const {
    const Kokkos::Profiling::ScopedRegion region{std::string(label)};
    const InstanceChoice choice{exec.impl_handle(), true};
    if constexpr (Iterator<From>) {
      detail::copy_elements(choice, algo::descriptor_of_range(to, n), algo::descriptor_of_range(from, n), {}, false);
    } else {
      const auto value = static_cast<typename To::value_type>(from.value);
      detail::fill_elements(choice, algo::descriptor_of_range(to, n), __builtin_addressof(value), {});
    }
    exec.fence(label);
  }

  template <class T>
  auto temporary(Index n) const {
    return detail::spare_array<T>(exec, "Kokkos::StdAlgorithms::temporary", n);
  }
};

static_assert(Executor<InstanceExecutor<Kokkos::DefaultExecutionSpace>>);

}  // namespace granum::detail::algo

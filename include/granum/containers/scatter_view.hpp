// ScatterView: lets many iterations combine values into the same elements, through atomics, private copies or both.
#pragma once

#include <granum/containers/scatter_access.hpp>
#include <granum/containers/view_wrapper_overloads.hpp>
#include <granum/parallel/for.hpp>
#include <granum/view/deep_copy.hpp>
#include <granum/view/flat.hpp>

namespace granum::detail {

template <class Exec>
inline constexpr bool is_serial = std::is_same_v<Exec, Kokkos::Serial>;

// By default only the threads of a parallel host back end get copies of their own.
template <class Exec>
using DefaultDuplication =
    std::conditional_t<Exec::impl_on_gpu || is_serial<Exec>, Kokkos::Experimental::ScatterNonDuplicated,
                       Kokkos::Experimental::ScatterDuplicated>;

// By default updates are atomic wherever threads share a copy.
template <class Exec, class Duplication>
using DefaultContribution =
    std::conditional_t<is_serial<Exec> ||
                           (!Exec::impl_on_gpu && std::is_same_v<Duplication, Kokkos::Experimental::ScatterDuplicated>),
                       Kokkos::Experimental::ScatterNonAtomic, Kokkos::Experimental::ScatterAtomic>;

// The kernel of contribute: combines all copies of element i into to[i].
template <class T, class Op>
struct CombineCopies {
  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    T total = to[i];
    if (!into_first) Op::template impl_apply<false>(total, first[i]);
    T* const element = others + first.offset(i);
    for (std::size_t c = 0; c < other_count; ++c) Op::template impl_apply<false>(total, element[c * pitch]);
    // The first copy now holds the others' contributions, which must not count again.
    if (into_first)
      for (std::size_t c = 0; c < other_count; ++c) element[c * pitch] = Op::template impl_identity<T>();
    to[i] = total;
  }

  Flat<T> to;
  Flat<T> first;
  T* others;
  std::size_t other_count;
  std::size_t pitch;
  bool into_first;  // `to` is the first copy itself, as in resize or in contribute(scatter.subview(), scatter)
};

// Atomics on one cache line run one after the other, so a GPU's blocks are spread over this many copies, a power of
// two. More copies mean less contention, but more memory and a slower contribute.
inline constexpr unsigned gpu_scatter_copies = 32;
// A larger View has little contention to relieve, so on a GPU it has one copy even if ScatterDuplicated is asked for.
inline constexpr std::size_t max_gpu_duplicated_bytes = std::size_t{32} << 10;

}  // namespace granum::detail

namespace Kokkos::Experimental {

// With ScatterDuplicated it allocates all its copies, and never writes to the View that it was made from. With
// ScatterNonDuplicated its only copy is that View.
template <class DataType, class Layout = DefaultExecutionSpace::array_layout, class Space = DefaultExecutionSpace,
          class Op = ScatterSum,
          class Duplication = granum::detail::DefaultDuplication<typename Space::execution_space>,
          class Contribution = granum::detail::DefaultContribution<typename Space::execution_space, Duplication>>
class ScatterView {
  template <class, class, class, class, class, class>
  friend class ScatterView;

 public:
  using execution_space = typename Space::execution_space;
  using memory_space = typename Space::memory_space;
  using device_type = Device<execution_space, memory_space>;
  using original_view_type = View<DataType, Layout, device_type>;
  using original_value_type = typename original_view_type::value_type;
  using original_reference_type = typename original_view_type::reference_type;

  ScatterView() = default;

  template <class D, class... P>
  ScatterView(const View<D, P...>& view) : ScatterView(granum::detail::AllocationOptions<>(), view) {}
  template <class D, class... P>
  ScatterView(const execution_space& exec, const View<D, P...>& view) : ScatterView(Kokkos::view_alloc(exec), view) {}

  template <granum::detail::IndexArgument... Extents>
  ScatterView(const std::string& label, Extents... extents) : ScatterView(view_alloc(label), extents...) {}
  template <granum::detail::OptionsArgument Options, granum::detail::IndexArgument... Extents>
  ScatterView(const Options& options, Extents... extents) {
    allocate(options, options.label, original_view_type::impl_layout(extents...));
  }

  template <granum::detail::OptionsArgument Options, class D, class... P>
  ScatterView([[maybe_unused]] const Options& options, const View<D, P...>& view) {
    if constexpr (duplicated) {
      Layout layout = original_view_type::impl_layout();
      for (int r = 0; r != View<D, P...>::dimension::rank; ++r) layout.dimension[r] = view.extent(r);
      allocate(options, "Kokkos::ScatterView::duplicated_" + view.label(), layout);
    } else {
      first_copy_ = view;
    }
  }

  template <class D, class S>
  KOKKOS_FUNCTION ScatterView(const ScatterView<D, Layout, S, Op, Duplication, Contribution>& other)
      : first_copy_(other.first_copy_),
        other_copies_(other.other_copies_),
        copy_count_(other.copy_count_),
        pitch_(other.pitch_) {}

  KOKKOS_FUNCTION constexpr bool is_allocated() const { return first_copy_.is_allocated(); }
  original_view_type subview() const { return first_copy_; }

  template <class Chosen = Contribution>
  KOKKOS_FORCEINLINE_FUNCTION auto access() const {
    return ScatterAccess<DataType, Op, Space, Layout, Duplication, Contribution, Chosen>(*this);
  }
  // The copy that the calling thread updates.
  KOKKOS_FORCEINLINE_FUNCTION auto impl_own_copy() const {
    View<DataType, Layout, device_type, MemoryUnmanaged> result = first_copy_;
    if constexpr (duplicated)
      if (const unsigned copy = copy_of_this_thread(); copy != 0)
        result.assign_data(other_copies_.data() + (copy - 1) * pitch_);
    return result;
  }

  template <class D, class... P>
  void contribute_into(const execution_space& exec, const View<D, P...>& to) const {
    static_assert(ViewTraits<D, P...>::rank == original_view_type::rank() &&
                      granum::detail::reaches<execution_space, typename ViewTraits<D, P...>::memory_space>,
                  "contribute: the View must have the ScatterView's rank, and memory that its execution space reaches");
    const bool into_first = to.data() == first_copy_.data();
    if (into_first && copy_count_ == 1) return;
    check_covers_extents(to);
    const bool first_fastest = granum::detail::is_first_fastest(first_copy_);
    const auto covered = common_part(to, std::make_integer_sequence<int, original_view_type::dimension::rank>());
    const granum::detail::CombineCopies<T, Op> combine{{covered, first_fastest},
                                                       {first_copy_, first_fastest},
                                                       other_copies_.data(),
                                                       copy_count_ - 1,
                                                       pitch_,
                                                       into_first};
    Kokkos::parallel_for("Kokkos::ScatterView::contribute", RangePolicy<execution_space>(exec, 0, combine.to.size()),
                         combine);
  }
  template <class D, class... P>
  void contribute_into(const View<D, P...>& to) const {
    contribute_into(execution_space(), to);
  }

  void reset(const execution_space& exec = {}) const {
    Kokkos::deep_copy(exec, first_copy_, identity());
    reset_except(exec, first_copy_);
  }
  template <class D, class... P>
  void reset_except(const execution_space& exec, const View<D, P...>& kept) const {
    if (kept.data() != first_copy_.data()) return reset(exec);
    if (copy_count_ > 1) Kokkos::deep_copy(exec, other_copies_, identity());
  }
  template <class D, class... P>
  void reset_except(const View<D, P...>& kept) const {
    reset_except(execution_space(), kept);
  }

  // These take the same arguments as Kokkos::resize and Kokkos::realloc, without the View. New elements start as the
  // identity of the operation.
  template <class... Args>
  void resize(Args... args) {
    reshape(true, args...);
  }
  template <class... Args>
  void realloc(Args... args) {
    reshape(false, args...);
  }

  static constexpr bool impl_reallocates = true;
  template <bool Keeps, class... Args>
  void impl_reallocate(const Args&... args) {
    reshape(Keeps, args...);
  }

 private:
  using T = original_value_type;
  static constexpr bool on_gpu = execution_space::impl_on_gpu;
  static constexpr bool duplicated = std::is_same_v<Duplication, ScatterDuplicated>;

  static T identity() { return Op::template impl_identity<T>(); }

  template <class V>
  void check_covers_extents(const V& to) const {
    for (int r = 0; r != original_view_type::dimension::rank; ++r)
      if (to.extent(r) < first_copy_.extent(r))
        granum::detail::raise(
            "contribute: \"%s\" has extent %zu in dimension %d but ScatterView \"%s\" has %zu; resize one first",
            to.label().c_str(), to.extent(r), r, first_copy_.label().c_str(), first_copy_.extent(r));
  }

  // The part of `larger` that has this ScatterView's extents.
  template <class V, int... R>
  auto common_part(const V& larger, std::integer_sequence<int, R...>) const {
    return Kokkos::subview(larger, pair<std::size_t, std::size_t>(0, first_copy_.extent(R))...);
  }

  KOKKOS_FORCEINLINE_FUNCTION unsigned copy_of_this_thread() const {
    unsigned copy = 0;
    if constexpr (on_gpu) {
#ifdef GRANUM_HAS_GPU
      KOKKOS_IF_ON_DEVICE((copy = granum::detail::Gpu::block_index() & (copy_count_ - 1);))
#endif
    } else {
      copy = execution_space::impl_hardware_thread_id();
      if (copy >= copy_count_)
        granum::detail::fail_anywhere(
            "ScatterView: thread %u has none of the %u copies; run the kernel on the "
            "ScatterView's execution space",
            copy, copy_count_);
    }
    return copy;
  }

  // Allocates a View and, if `fills`, sets its elements to the identity.
  template <class V, class Options, class... Extents>
  static V allocate_view(const Options& options, const std::string& label, bool fills, Extents... extents) {
    V view(granum::detail::AllocationOptions<typename Options::execution_space, granum::detail::Absent,
                                             granum::detail::alloc::uninitialized>{label, options.exec},
           extents...);
    if (!fills) return view;
    if constexpr (Options::has_execution_space)
      Kokkos::deep_copy(options.exec, view, identity());
    else
      Kokkos::deep_copy(view, identity());
    return view;
  }

  template <class Options>
  void allocate(const Options& options, const std::string& label, const Layout& layout) {
    first_copy_ = allocate_view<original_view_type>(options, label, Options::initializes, layout);
    if constexpr (duplicated) allocate_other_copies(options);
  }

  unsigned wanted_copy_count() const {
    if (!on_gpu) return execution_space::concurrency();
    const bool is_small = first_copy_.span() * sizeof(T) <= granum::detail::max_gpu_duplicated_bytes;
    return is_small ? granum::detail::gpu_scatter_copies : 1;
  }

  template <class Options>
  void allocate_other_copies(const Options& options) {
    copy_count_ = wanted_copy_count();
    // The padding keeps two copies from sharing a cache line.
    pitch_ = first_copy_.span() + (2 * granum::detail::minimum_alignment + sizeof(T) - 1) / sizeof(T);
    if (copy_count_ > 1)
      other_copies_ = allocate_view<View<T*, device_type>>(
          options, "Kokkos::ScatterView::copies_" + first_copy_.label(), true, (copy_count_ - 1) * pitch_);
  }

  // Implements resize if `keeps`, and realloc otherwise.
  template <granum::detail::IndexArgument... Extents>
  void reshape(bool keeps, Extents... extents) {
    reshape(keeps, granum::detail::AllocationOptions<>(), extents...);
  }
  template <granum::detail::LeadingOption Option, class... Extents>
  void reshape(bool keeps, const Option& option, Extents... extents) {
    const auto& options = granum::detail::as_options(option);
    using Given = std::remove_cvref_t<decltype(options)>;
    granum::detail::check_reallocation_options<Given>();
    execution_space exec;
    if constexpr (Given::has_execution_space) exec = options.exec;
    const Layout layout = original_view_type::impl_layout(extents...);
    if (granum::detail::has_layout(first_copy_, layout, sizeof...(Extents))) {
      if (!keeps && Given::initializes) reset(exec);
      return;
    }
    const std::string label = first_copy_.label();
    if (!keeps) *this = {};  // frees the old copies before the new ones are allocated
    ScatterView next;
    next.allocate(options, label, layout);
    if (keeps) {
      contribute_into(exec, first_copy_);
      granum::detail::copy_common(granum::detail::instance_choice_of<execution_space>(options), false,
                                  granum::detail::descriptor_of(next.first_copy_),
                                  granum::detail::descriptor_of(first_copy_),
                                  granum::detail::assignment<on_gpu, T, T>());
    }
    *this = next;
  }

  original_view_type first_copy_;
  View<T*, device_type> other_copies_;  // each starts `pitch_` elements after the one before
  unsigned copy_count_ = 1;
  std::size_t pitch_ = 0;
};

// Makes a ScatterView through which many iterations can update the same elements of a View.
template <class Op = ScatterSum, class Duplication = void, class Contribution = void, class D, class... P>
auto create_scatter_view(const View<D, P...>& view) {
  using V = View<D, P...>;
  using Exec = typename V::execution_space;
  using Copies = std::conditional_t<std::is_void_v<Duplication>, granum::detail::DefaultDuplication<Exec>, Duplication>;
  using Updates =
      std::conditional_t<std::is_void_v<Contribution>, granum::detail::DefaultContribution<Exec, Copies>, Contribution>;
  return ScatterView<D, typename V::array_layout, typename V::device_type, Op, Copies, Updates>(view);
}
template <class Op, class D, class... P>
auto create_scatter_view(Op, const View<D, P...>& view) {
  return Experimental::create_scatter_view<Op>(view);
}
template <class Op, class Duplication, class Contribution, class D, class... P>
auto create_scatter_view(Op, Duplication, Contribution, const View<D, P...>& view) {
  return Experimental::create_scatter_view<Op, Duplication, Contribution>(view);
}

GRANUM_DEFINE_CONTAINER_TRAIT(scatter_view, ScatterView);

// Adds what a ScatterView has gathered to a View.
template <class D, class... P, class... S>
void contribute(const View<D, P...>& to, const ScatterView<S...>& from) {
  from.contribute_into(to);
}
template <class D, class... P, class... S>
void contribute(const typename ScatterView<S...>::execution_space& exec, const View<D, P...>& to,
                const ScatterView<S...>& from) {
  from.contribute_into(exec, to);
}

}  // namespace Kokkos::Experimental

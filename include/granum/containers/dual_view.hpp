// DualView: a View, its host mirror, and a record of which of the two is newer.
#pragma once

#include <granum/containers/view_wrapper_overloads.hpp>
#include <granum/runtime/activity.hpp>
#include <granum/runtime/tools.hpp>

namespace granum::detail {

// The type of a DualView's host side. If `V` runs on the host already, its execution space is kept.
template <class V>
using HostSide = Kokkos::View<typename V::non_const_data_type, typename V::array_layout,
                              std::conditional_t<V::execution_space::impl_on_gpu,
                                                 typename V::host_mirror_type::device_type, typename V::device_type>>;

template <class V, class Data, unsigned Flags>
using WithMemoryTraits =
    Kokkos::View<Data, typename V::array_layout, typename V::device_type, Kokkos::MemoryTraits<Flags>>;

}  // namespace granum::detail

namespace Kokkos {

// A View and its host mirror. Call modify_host or modify_device after changing a side, and sync_host or sync_device
// before using one. A sync copies only if the other side is newer.
template <class DataType, class... Properties>
class DualView
    : public granum::detail::ViewWrapperBase<DualView<DataType, Properties...>, View<DataType, Properties...>> {
  using Base = granum::detail::ViewWrapperBase<DualView, View<DataType, Properties...>>;
  using ConstData = typename Base::const_data_type;
  enum Side { host, device };

 public:
  using t_dev = View<DataType, Properties...>;
  using t_dev_const = View<ConstData, Properties...>;
  using t_dev_const_randomread = granum::detail::WithMemoryTraits<t_dev, ConstData, RandomAccess>;
  using t_dev_um = granum::detail::WithMemoryTraits<t_dev, DataType, Unmanaged>;
  using t_dev_const_um = granum::detail::WithMemoryTraits<t_dev, ConstData, Unmanaged>;
  using t_dev_const_randomread_um = granum::detail::WithMemoryTraits<t_dev, ConstData, Unmanaged | RandomAccess>;
  using t_host = granum::detail::HostSide<t_dev>;
  using t_host_const = t_host;
  using t_host_const_randomread = t_host;
  using t_host_um = granum::detail::WithMemoryTraits<t_host, typename t_host::data_type, Unmanaged>;
  using t_host_const_um = granum::detail::WithMemoryTraits<t_host, ConstData, Unmanaged>;
  using t_host_const_randomread_um = t_host;
  using t_modified_flags = View<unsigned[2], LayoutLeft, HostSpace>;
  using t_modified_flag = View<unsigned, LayoutLeft, HostSpace>;

  // If the host reaches the memory, both sides are one array. If a GPU uses that array too, the flags are still needed:
  // they say when a sync must wait for the GPU.
  static constexpr bool impl_one_array =
      granum::detail::host_reaches(granum::detail::kind_of<typename t_dev::memory_space>);
  static constexpr bool impl_dualview_is_single_device = impl_one_array && !t_dev::execution_space::impl_on_gpu;
  static constexpr bool impl_reallocates = true;

  DualView() = default;

  // Allocates both sides. The label or options are followed by the extents, or by one layout.
  template <granum::detail::LabelArgument Label, class... Extents>
  DualView(const Label& name, Extents... extents) : DualView(Kokkos::view_alloc(name), extents...) {}
  template <granum::detail::OptionsArgument Options, class... Extents>
  DualView(const Options& options, Extents... extents) : modified_flags(new_flags()) {
    if constexpr (Options::sequential && !impl_one_array) {
      h_view = t_host(host_options(options, options.label + "_mirror"), extents...);
      d_view = upload(options, options.label, h_view);
    } else {
      d_view = t_dev(options, extents...);
      h_view = host_side_of(options, options.label + "_mirror", d_view);
    }
    pair_sides();
  }

  // Wraps two existing Views. The caller must make sure that they hold the same values.
  DualView(const t_dev& device_side, const t_host& host_side)
      : d_view(device_side), h_view(host_side), modified_flags(new_flags()) {
    for (int r = 0; r != t_dev::dimension::rank; ++r)
      if (d_view.extent(r) != h_view.extent(r))
        granum::detail::raise("DualView: extent %d of \"%s\" is %zu but that of \"%s\" is %zu; resize one first", r,
                              d_view.impl_name(), d_view.extent(r), h_view.impl_name(), h_view.extent(r));
    if (impl_one_array && d_view.data() != h_view.data())
      granum::detail::fail(
          "DualView: the host reaches \"%s\", so both sides are one array, but \"%s\" is another; make the host side "
          "with create_mirror_view",
          d_view.impl_name(), h_view.impl_name());
    pair_sides();
  }

  template <class D, class... P>
    requires std::is_convertible_v<View<D, P...>, t_dev>
  KOKKOS_FUNCTION DualView(const DualView<D, P...>& other)
      : d_view(other.d_view), h_view(other.h_view), modified_flags(other.modified_flags) {}

  // Makes a subview of `parent`. The two share their flags.
  template <class D, class... P, class First, class... Rest>
  DualView(const DualView<D, P...>& parent, First first, Rest... rest)
      : d_view(parent.d_view, first, rest...),
        h_view(parent.h_view, first, rest...),
        modified_flags(parent.modified_flags) {}

  // Returns 1 for the device side and 0 for the host side. `Space` is a space of any kind, or a View.
  template <class Space>
  KOKKOS_FUNCTION static constexpr int get_device_side() {
    return side_of<Space>;
  }
  // The result is const so that a program can bind it to `auto&`.
  template <class Space>
  KOKKOS_FUNCTION decltype(auto) view() const {
    if constexpr (side_of<Space> == device)
      return static_cast<const t_dev>(d_view);
    else
      return static_cast<const t_host>(h_view);
  }
  KOKKOS_FORCEINLINE_FUNCTION const t_dev& view_device() const { return d_view; }
  KOKKOS_FORCEINLINE_FUNCTION const t_host& view_host() const { return h_view; }

  template <class Space>
  bool need_sync() const {
    return side_of<Space> == device ? need_sync_device() : need_sync_host();
  }
  bool need_sync_device() const { return is_modified(host); }
  bool need_sync_host() const { return is_modified(device); }

  template <class Space>
  void modify() const {
    side_of<Space> == device ? modify_device() : modify_host();
  }
  void modify_device() const { report_modified(device, d_view); }
  void modify_host() const { report_modified(host, h_view); }

  // Each of these takes one instance or none, and waits as deep_copy does with the same arguments.
  template <class Space, ExecutionSpace... Exec>
  void sync(const Exec&... exec) const {
    if constexpr (side_of<Space> == device)
      sync_device(exec...);
    else
      sync_host(exec...);
  }
  template <ExecutionSpace... Exec>
  void sync_device(const Exec&... exec) const {
    if (need_sync_device()) sync_side(device, d_view, h_view, exec...);
  }
  template <ExecutionSpace... Exec>
  void sync_host(const Exec&... exec) const {
    if (need_sync_host()) sync_side(host, h_view, d_view, exec...);
  }

  void clear_sync_state() const {
    if (!modified_flags.is_allocated()) return;
    modified_flags(host) = modified_flags(device) = 0;
  }

  // These take the same arguments as Kokkos::resize and Kokkos::realloc, without the DualView.
  template <granum::detail::LeadingOption Option, class... Extents>
  void resize(const Option& option, Extents... extents) {
    Kokkos::resize(option, *this, extents...);
  }
  template <class... Extents>
  void resize(Extents... extents) {
    Kokkos::resize(*this, extents...);
  }
  template <granum::detail::LeadingOption Option, class... Extents>
  void realloc(const Option& option, Extents... extents) {
    Kokkos::realloc(option, *this, extents...);
  }
  template <class... Extents>
  void realloc(Extents... extents) {
    Kokkos::realloc(*this, extents...);
  }

  KOKKOS_FUNCTION constexpr bool is_allocated() const { return d_view.is_allocated() && h_view.is_allocated(); }
  void data() const = delete;  // use view_device().data() or view_host().data()

  KOKKOS_FORCEINLINE_FUNCTION constexpr const t_dev& impl_view() const { return d_view; }

  template <bool Keeps, class Options, class... Extents>
  void impl_reallocate(const Options& options, Extents... extents) {
    granum::detail::check_reallocation_options<Options>();
    const bool fits = granum::detail::has_layout(d_view, t_dev::impl_layout(extents...),
                                                 t_dev::template impl_extent_count<Extents...>);
    if (Keeps && fits) return;
    // Other copies of this DualView keep the old arrays and their flags, so new arrays need new flags.
    const t_modified_flags flags = fits && modified_flags.is_allocated() ? modified_flags : new_flags();
    if constexpr (Keeps)
      *this = resized(options, flags, extents...);
    else
      reallocate(options, flags, extents...);
  }

  // Copies the newer side of `from`. If one side of `to` has unsynced changes, that side is the destination, because
  // `to` may be a subview and the changes outside it must survive.
  template <class To, class From, class... Exec>
  static void impl_copy(To& to, const From& from, const Exec&... exec) {
    constexpr bool both = requires { to.h_view, from.h_view; };
    static_assert(both, "deep_copy: a DualView is copied to and from DualViews; use view_device() or view_host()");
    if constexpr (both) {
      const bool from_host = from.need_sync_device();
      const auto copy_to = [&](const auto& side) {
        from_host ? granum::copy(exec..., side, from.h_view) : granum::copy(exec..., side, from.d_view);
      };
      const bool to_host = to.need_sync_device() || (from_host && !to.need_sync_host());
      to_host ? copy_to(to.h_view) : copy_to(to.d_view);
      to_host ? to.modify_host() : to.modify_device();
    }
  }

  t_dev d_view;
  t_host h_view;
  t_modified_flags modified_flags;  // the host side's flag, then the device side's

 private:
  // Tells Checked that without a GPU the sides would be one array. A modified side holds its values.
  void pair_sides() const {
    if constexpr (granum::detail::is_checked && !impl_one_array) {
      if (is_modified(host))
        granum::detail::paired(d_view, h_view, false);
      else
        granum::detail::paired(h_view, d_view, !is_modified(device));
    }
  }

  template <class Space>
  static constexpr Side side_of = impl_dualview_is_single_device || Space::execution_space::impl_on_gpu ||
                                          std::is_same_v<Space, typename t_dev::memory_space>
                                      ? device
                                      : host;

  static t_modified_flags new_flags() {
    if constexpr (impl_dualview_is_single_device) return {};
    // The flags are zeroed by hand, because a View's own initialization costs a kernel and a fence.
    t_modified_flags flags(view_alloc(WithoutInitializing, "Kokkos::DualView::modified_flags"));
    flags(host) = flags(device) = 0;
    return flags;
  }

  // The options for the host side. They name a host instance, so that allocating it does not wait for a GPU.
  template <class Options>
  static auto host_options(const Options&, const std::string& name) {
    namespace alloc = granum::detail::alloc;
    constexpr auto flags =
        alloc::when(!Options::initializes, alloc::uninitialized) | alloc::when(Options::sequential, alloc::sequential);
    return granum::detail::AllocationOptions<typename t_host::execution_space, granum::detail::Absent, flags>{name, {}};
  }

  template <class Options>
  static t_host host_side_of(const Options& options, const std::string& name, const t_dev& device_side) {
    if constexpr (impl_one_array)
      return t_host(device_side);
    else
      return t_host(host_options(options, name), device_side.layout());
  }

  // Makes the device side as a copy of the bytes of the host side, for elements that only the host can construct or
  // destroy.
  template <class Options>
  static t_dev upload(const Options& options, const std::string& name, const t_host& host_side) {
    const granum::detail::AllocationOptions<typename Options::execution_space, typename t_dev::memory_space> where{
        name, options.exec};
    return Kokkos::create_mirror_view_and_copy(where, host_side);
  }

  bool is_modified(Side side) const { return modified_flags.is_allocated() && modified_flags(side) != 0; }

  void mark_modified(Side side) const {
    if (!impl_one_array && is_modified(side == host ? device : host))
      granum::detail::fail(
          "DualView \"%s\": the %s side is marked modified while the other side has changes too; sync before changing "
          "it, or call clear_sync_state to drop those changes",
          d_view.impl_name(), side == host ? "host" : "device");
    modified_flags(side) = 1;
  }

  // Marks the side as modified, and tells the profiling tools.
  template <class Newer>
  void report_modified(Side side, const Newer& newer) const {
    if (!modified_flags.is_allocated()) return;
    mark_modified(side);
    if (granum::detail::tools_listening) Tools::modifyDualView(newer.label(), newer.data(), side == device);
  }

  // Brings `side`, whose View is `older`, up to date.
  template <class Older, class Newer, class... Exec>
  void sync_side(Side side, const Older& older, const Newer& newer, const Exec&... exec) const {
    if constexpr (std::is_const_v<typename Older::value_type> && !impl_one_array)
      granum::detail::raise("DualView \"%s\": its elements are const; sync the DualView that it came from",
                            d_view.impl_name());
    else if constexpr (impl_one_array && sizeof...(Exec) == 0)
      fence("Kokkos::DualView::sync: both sides are one array");
    else if constexpr (!impl_one_array)
      granum::copy(exec..., older, newer);
    clear_sync_state();
    if (granum::detail::tools_listening) Tools::syncDualView(older.label(), older.data(), side == device);
  }

  // Returns a DualView with new extents. It has the values of the newer side, or the device's if neither is newer, and
  // that side is marked as modified.
  template <class Options, class... Extents>
  DualView resized(const Options& options, const t_modified_flags& flags, Extents... extents) const {
    if constexpr (Options::sequential) sync_host();
    DualView next = *this;
    next.modified_flags = flags;
    if constexpr (impl_one_array) {
      Kokkos::resize(options, next.d_view, extents...);
      next.h_view = next.d_view;
    } else if constexpr (Options::sequential) {
      Kokkos::resize(host_options(options, {}), next.h_view, extents...);
      next.d_view = upload(options, d_view.label(), next.h_view);
    } else if (need_sync_device()) {
      Kokkos::resize(host_options(options, {}), next.h_view, extents...);
      next.d_view = t_dev(granum::detail::relabelled(options, d_view.label()), extents...);
      next.mark_modified(host);
    } else {
      Kokkos::resize(options, next.d_view, extents...);
      next.h_view = host_side_of(options, h_view.label(), next.d_view);
      next.mark_modified(device);
    }
    next.pair_sides();
    return next;
  }

  template <class Options, class... Extents>
  void reallocate(const Options& options, const t_modified_flags& flags, Extents... extents) {
    if constexpr (impl_one_array) {
      h_view = {};
      Kokkos::realloc(options, d_view, extents...);
      h_view = d_view;
    } else {
      Kokkos::realloc(host_options(options, {}), h_view, extents...);
      if constexpr (Options::sequential)
        d_view = upload(options, d_view.label(), h_view);
      else
        Kokkos::realloc(options, d_view, extents...);
    }
    modified_flags = flags;
    clear_sync_state();
    pair_sides();
  }
};

GRANUM_DEFINE_CONTAINER_TRAIT(dual_view, DualView);

template <class D, class... P, class... Slices>
auto subview(const DualView<D, P...>& parent, Slices... slices) {
  using Part = decltype(Kokkos::subview(parent.d_view, slices...));
  if constexpr (sizeof...(Slices) == 0)
    return parent;
  else
    return granum::detail::ContainerFor<DualView, Part>(parent, slices...);
}

}  // namespace Kokkos

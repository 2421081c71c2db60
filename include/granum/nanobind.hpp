// Lets a function that is bound with nanobind take and return Views as Python's arrays, with no copy.
#pragma once

#include <nanobind/ndarray.h>

#include <Kokkos_Core.hpp>
#include <granum/numerics/number_kind.hpp>

#include <memory>

namespace granum {

// Call this in NB_MODULE. It starts the library unless it is running, and then stops it once Python has exited.
inline void initialize_for_python() {
  if (Kokkos::is_initialized()) return;
  Kokkos::initialize();
  Py_AtExit([] {
    if (Kokkos::is_initialized()) Kokkos::finalize();
  });
}

// A View that a bound function returns as an array of `Framework`, such as nanobind::pytorch. Make it with `as_array`.
template <class Framework, class V>
struct PythonArray {
  V view;
};

// Chooses the kind of array. A plain View becomes NumPy's if the host can reach it, and otherwise CuPy's.
template <class Framework, class V>
PythonArray<Framework, V> as_array(const V& view) {
  return {view};
}

}  // namespace granum

namespace granum::detail::python {

namespace nb = ::nanobind;

// Stands for an element type in nanobind's templates, which do not know Kokkos's.
template <NumberKind Kind, std::size_t Bytes>
struct Dtype {
  static_assert(Kind != NumberKind::none && Bytes <= (Kind == NumberKind::complex ? 16 : 8),
                "nanobind: the View's elements must be bool, integers, or real or complex numbers of up to 64 bits");
};

}  // namespace granum::detail::python

template <granum::detail::NumberKind Kind, std::size_t Bytes>
struct nanobind::detail::dtype_traits<granum::detail::python::Dtype<Kind, Bytes>> {
  using enum granum::detail::NumberKind;
  static constexpr dlpack::dtype_code code = Kind == boolean            ? dlpack::dtype_code::Bool
                                             : Kind == signed_integer   ? dlpack::dtype_code::Int
                                             : Kind == unsigned_integer ? dlpack::dtype_code::UInt
                                             : Kind == floating         ? dlpack::dtype_code::Float
                                             : Kind == bfloat           ? dlpack::dtype_code::Bfloat
                                                                        : dlpack::dtype_code::Complex;
  static constexpr dlpack::dtype value{static_cast<std::uint8_t>(code), 8 * Bytes, 1};
  static constexpr auto name = const_name<Kind == signed_integer>("int", "") +
                               const_name<Kind == unsigned_integer>("uint", "") +
                               const_name<Kind == floating>("float", "") + const_name<Kind == bfloat>("bfloat", "") +
                               const_name<Kind == complex>("complex", "") +
                               const_name<Kind == boolean>(const_name("bool"), const_name<8 * Bytes>());
};

namespace granum::detail::python {

template <class V>
inline constexpr bool is_on_device = !host_reaches(kind_of<typename V::memory_space>);

using GpuDevice = std::conditional_t<Kokkos::Tools::Experimental::DeviceTypeTraits<Kokkos::DefaultExecutionSpace>::id ==
                                         Kokkos::Tools::Experimental::DeviceType::HIP,
                                     nb::device::rocm, nb::device::cuda>;

// The nanobind array that has the element type, extents, order and device of `V`.
template <class V, class Dimensions = std::make_index_sequence<V::rank>>
struct ArrayLike;
template <class V, std::size_t... R>
struct ArrayLike<V, std::index_sequence<R...>> {
  static_assert(is_built_in<typename V::array_layout> && !HasOwnLayout<V> && !V::traits::impl_has_own_accessor,
                "nanobind: the View needs LayoutLeft, LayoutRight or LayoutStride, and the default accessor");
  static_assert(!is_checked || !is_on_device<V>, "nanobind: Python cannot reach Checked's memory; pass a mirror");

  using Number = Dtype<number_kind<typename V::non_const_value_type>, sizeof(typename V::value_type)>;
  using Order =
      std::conditional_t<std::is_same_v<typename V::array_layout, Kokkos::LayoutLeft>, nb::f_contig, nb::c_contig>;
  template <class... More>
  using With = nb::ndarray<std::conditional_t<std::is_const_v<typename V::value_type>, const Number, Number>,
                           nb::shape<(R < V::rank_dynamic ? -1 : static_cast<nb::ssize_t>(V::static_extent(R)))...>,
                           std::conditional_t<is_on_device<V>, GpuDevice, nb::device::cpu>, More...>;
  using Taken = std::conditional_t<is_strided<typename V::array_layout>, With<>, With<Order>>;
};

// The other library's streams are not known, so the whole GPU is waited for wherever an array changes hands.
inline void wait_for_gpu() {
  if (Kokkos::DefaultExecutionSpace::impl_on_gpu && Kokkos::is_initialized() && !in_host_kernel())
    Kokkos::fence("granum: an array changes hands with Python");
}

// Presents a Python array as an allocation, so that the last View of it lets go of the array.
struct [[gnu::visibility("hidden")]] ArrayOwner final : Allocator {
  explicit ArrayOwner(nb::ndarray<> owned) : array(std::move(owned)) {}
  const char* name() const override { return "Python"; }
  void* allocate(const char*, std::size_t) const override { return array.data(); }
  void deallocate(const char*, void*, std::size_t) const override { python::wait_for_gpu(); }
  Allocator* clone() const override { return new ArrayOwner(array); }

  nb::ndarray<> array;
};

// Checks what nanobind does not. A View has no negative strides, and its kernels must not write an element twice.
template <class V>
bool can_wrap(const nb::ndarray<>& array) {
  if (array.size() == 0) return true;
  for (std::size_t r = 0; r != array.ndim(); ++r)
    if (array.shape(r) > 1 && array.stride(r) < (std::is_const_v<typename V::value_type> ? 0 : 1)) return false;
  return reinterpret_cast<std::uintptr_t>(array.data()) % alignof(typename V::value_type) == 0 &&
         (!is_on_device<V> || array.device_id() == Kokkos::device_id());
}

template <class V>
V view_of(const nb::ndarray<>& array) {
  typename V::array_layout layout;
  for (std::size_t r = 0; r != array.ndim(); ++r) {
    layout.dimension[r] = array.shape(r);
    if constexpr (is_strided<typename V::array_layout>) layout.stride[r] = array.stride(r) < 0 ? 1 : array.stride(r);
  }
  Reference owner;
  if (const ArrayOwner allocator(array); array.data() != nullptr)
    owner = detail::allocate({kind_of<typename V::memory_space>}, "a Python array", 0, 1, false, &allocator).owner;
  return V(DataHandle(static_cast<typename V::pointer_type>(array.data()), owner), layout);
}

// What keeps the elements alive while Python has them.
template <class V>
nb::object owner_of(const V& view, nb::rv_policy policy, nb::detail::cleanup_list* cleanup) {
  if (view.use_count() == 0 && view.size() > 0) {
    if (policy == nb::rv_policy::reference_internal && cleanup != nullptr) return nb::borrow(cleanup->self());
    if (policy != nb::rv_policy::reference)
      raise(
          "nanobind: the View does not own its memory, so the array could outlive that; return a View that does, or "
          "bind the function with rv_policy::reference_internal");
  }
  auto kept = std::make_unique<V>(view);
  nb::capsule owner(kept.get(), [](void* pointer) noexcept { delete static_cast<V*>(pointer); });
  static_cast<void>(kept.release());
  return owner;
}

template <class Framework, class V>
nb::handle array_of(const V& view, nb::rv_policy policy, nb::detail::cleanup_list* cleanup) noexcept try {
  static_assert(!is_on_device<V> || !std::is_same_v<Framework, nb::numpy>,
                "as_array: NumPy cannot reach a GPU's memory; return a mirror, or choose another framework");
  if (view.data() == nullptr && view.span() > 0) return nb::none().release();
  std::size_t extents[max_view_rank] = {};
  std::int64_t strides[max_view_rank] = {};
  for (std::size_t r = 0; r != V::rank; ++r) {
    extents[r] = view.extent(r);
    strides[r] = static_cast<std::int64_t>(view.stride(r));
  }
  using Array = typename ArrayLike<V>::template With<Framework>;
  const Array array(view.data(), V::rank, extents, python::owner_of(view, policy, cleanup), strides,
                    nb::dtype<typename Array::Scalar>(), Array::DeviceType,
                    is_on_device<V> ? device_holding(view.impl_owner()) : 0);
  python::wait_for_gpu();
  nb::object result = nb::steal(nb::detail::make_caster<Array>::from_cpp(array, nb::rv_policy::reference, cleanup));
  if (std::is_same_v<Framework, nb::jax> && result.is_valid() && view.size() > 0 &&
      nb::cast<std::uintptr_t>(result.attr("unsafe_buffer_pointer")()) != reinterpret_cast<std::uintptr_t>(view.data()))
    raise(
        "as_array: JAX would copy \"%s\"; for 64-bit numbers turn on jax_enable_x64, and return no subview that starts "
        "between two multiples of 64 bytes",
        view.label().c_str());
  return result.release();
} catch (const std::exception& error) {
  PyErr_SetString(PyExc_RuntimeError, error.what());
  return {};
}

}  // namespace granum::detail::python

template <class D, class... P>
struct nanobind::detail::type_caster<Kokkos::View<D, P...>> {
  using View = Kokkos::View<D, P...>;
  using Taken = typename granum::detail::python::ArrayLike<View>::Taken;
  // A TypeError shows this name, so it states what can_wrap requires too.
  static constexpr bool writes = !std::is_const_v<typename View::value_type>;
  NB_TYPE_CASTER(View, const_name("Annotated[") + make_caster<Taken>::Name + const_name(", 'aligned") +
                           const_name<writes>(", writable=True", "") +
                           const_name<granum::detail::is_strided<typename View::array_layout>>(
                               const_name<writes>(", strides>0", ", strides>=0"), const_name("")) +
                           const_name("']"))

  // The function may have kept the View, and its kernels may still be running.
  ~type_caster() {
    if (array_.is_valid()) granum::detail::python::wait_for_gpu();
  }

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    constexpr auto kind = granum::detail::kind_of<typename View::memory_space>;
    static_assert(granum::detail::host_reaches(kind) != granum::detail::gpu_reaches(kind),
                  "nanobind: an array is not known to be in shared memory; take a View of HostSpace or of the GPU");
    Taken taken;
    if (!try_cast(source, taken, /*convert=*/false) || !taken.is_valid()) return false;
    const ndarray<> array(taken);
    if (!granum::detail::python::can_wrap<View>(array)) return false;
    granum::detail::python::wait_for_gpu();
    array_ = array;
    value = granum::detail::python::view_of<View>(array);
    return true;
  }

  static handle from_cpp(const View& view, rv_policy policy, cleanup_list* cleanup) noexcept {
    using Framework = std::conditional_t<granum::detail::python::is_on_device<View>, cupy, numpy>;
    return granum::detail::python::array_of<Framework>(view, policy, cleanup);
  }

 private:
  ndarray<> array_;  // it keeps the memory of an Unmanaged View for the call
};

template <class Framework, class V>
struct nanobind::detail::type_caster<granum::PythonArray<Framework, V>> {
  using Array = granum::PythonArray<Framework, V>;
  using Given = typename granum::detail::python::ArrayLike<V>::template With<Framework>;
  NB_TYPE_CASTER(Array, make_caster<Given>::Name)

  static handle from_cpp(const Array& array, rv_policy policy, cleanup_list* cleanup) noexcept {
    return granum::detail::python::array_of<Framework>(array.view, policy, cleanup);
  }
};

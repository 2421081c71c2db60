// The functions that test_views.py calls.
#include <nanobind/stl/string.h>

#include <granum/inspect.hpp>
#include <granum/nanobind.hpp>

#include <sstream>

namespace nb = nanobind;

template <class Data, class... More>
using Host = Kokkos::View<Data, More..., Kokkos::HostSpace>;
using Strided = Host<const long***, Kokkos::LayoutStride>;

// It outlives both Python and the library.
Host<double*> kept;

template <class View>
View same(const View& view) {
  return view;
}

template <class... T>
void bind_numbers(nb::module_& bound) {
  (bound.def("same_numbers", same<Host<T*>>), ...);
  (bound.def("save_numbers", [](const std::string& path, const Host<T*>& view) { granum::save_npy(path, view); }), ...);
}

Kokkos::View<double*> doubled_on_default_space(const Kokkos::View<double*>& x) {
  Kokkos::View<double*> y("y", x.size());
  Kokkos::parallel_for(
      x.size(), KOKKOS_LAMBDA(int i) { y(i) = x(i) *= 2; });
  return y;
}

struct Pair {
  double values[2] = {3, 4};
};

NB_MODULE(views, bound) {
  granum::initialize_for_python();
  using Kokkos::LayoutLeft, Kokkos::LayoutRight, Kokkos::LayoutStride;
  bound.def("same_right", same<Host<double**, LayoutRight>>);
  bound.def("same_left", same<Host<double**, LayoutLeft>>);
  bound.def("same_strided", same<Host<double**, LayoutStride>>);
  bound.def("same_const", same<Strided>);
  bound.def("same_triples", same<Host<double* [3]>>);
  bound.def("same_scalar", same<Host<double>>);
  bind_numbers<bool, std::int8_t, std::uint16_t, std::int32_t, std::uint64_t, granum::detail::Half<10>, float,
               Kokkos::complex<float>, Kokkos::complex<double>>(bound);

  bound.def("element", [](const Strided& view, int i, int j, int k) { return view(i, j, k); });
  bound.def("save", [](const std::string& path, const Strided& view) { granum::save_npy(path, view); });
  bound.def("printed", [](const Strided& view) {
    std::ostringstream text;
    granum::print(view, text);
    return text.str();
  });

  bound.def("keep", [](const Host<double*>& view) { kept = view; });
  bound.def("keep_new", [](int n) { return kept = Host<double*>("new", n); });
  bound.def("kept", [] { return kept; });
  bound.def("kept_users", [] { return kept.use_count(); });
  bound.def("forget", [] { kept = {}; });
  bound.def("unallocated", [] { return Host<double>(); });

  const auto values = [](Pair& pair) { return Host<double*>(pair.values, 2); };
  nb::class_<Pair>(bound, "Pair")
      .def(nb::init<>())
      .def("dangling", values)
      .def("values", values, nb::rv_policy::reference_internal);

  bound.attr("on_gpu") = !Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;
  bound.def("doubled", doubled_on_default_space);
  bound.def("doubled_for_torch",
            [](const Kokkos::View<double*>& x) { return granum::as_array<nb::pytorch>(doubled_on_default_space(x)); });
  bound.def("doubles_for_jax", [] { return granum::as_array<nb::jax>(Kokkos::View<double*>("doubles", 9)); });
  bound.def("same_for_jax", [](const Kokkos::View<const float*>& x) { return granum::as_array<nb::jax>(x); });
}

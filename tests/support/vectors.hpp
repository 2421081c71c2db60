// Between std::vector and Views of rank 1, for tests whose reference is the standard library.
#pragma once

#include <granum/copy.hpp>
#include <vector>

#include "every_space.hpp"

namespace test {

template <class T>
using HostElements = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class Exec, class T>
Kokkos::View<T*, Exec> to_view(const std::vector<T>& elements, const char* label = "elements") {
  Kokkos::View<T*, Exec> view(label, elements.size());
  Kokkos::deep_copy(view, HostElements<const T>(elements.data(), elements.size()));
  return view;
}

template <class View>
auto to_vector(const View& view) {
  using T = typename View::non_const_value_type;
  std::vector<T> elements(view.extent(0));
  granum::copy(HostElements<T>(elements.data(), elements.size()), view);
  return elements;
}

// Element i is make(noise).
template <class Make>
auto noisy_vector(std::size_t n, std::uint64_t seed, const Make& make) {
  std::vector<decltype(make(0U))> elements(n);
  for (std::size_t i = 0; i < n; ++i) elements[i] = make(noise(seed << 32 | i));
  return elements;
}

// Enough for every worker or block to get several pieces. Checked is slow, and its device small.
template <class Exec>
inline constexpr int large = on_real_gpu<Exec> ? 1'000'003 : (on_gpu<Exec> ? 5'003 : 40'003);

}  // namespace test

// Splitting an instance into several.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include <granum/space/spaces.hpp>

namespace Kokkos::Experimental {

// Share and Part are parameters so that only a program that calls this compiles their vectors.
template <ExecutionSpace Exec, class Weight, class Share = double, class Part = granum::detail::Reference>
  requires std::is_arithmetic_v<Weight>
std::vector<Exec> partition_space(const Exec& whole, const std::vector<Weight>& weights) {
  const std::vector<Share> shares(weights.begin(), weights.end());
  std::vector<Part> parts(shares.size());
  granum::detail::partition(whole.impl_handle(), shares.data(), static_cast<int>(shares.size()), parts.data());
  return std::vector<Exec>(parts.begin(), parts.end());
}

template <ExecutionSpace Exec, class... Weights>
  requires(std::is_arithmetic_v<Weights> && ...)
std::array<Exec, sizeof...(Weights)> partition_space(const Exec& whole, Weights... weights) {
  using Weight = std::common_type_t<double, Weights...>;
  std::vector<Exec> parts = Experimental::partition_space(whole, std::vector<Weight>{static_cast<Weight>(weights)...});
  std::array<Exec, sizeof...(Weights)> result;
  for (std::size_t i = 0; i < parts.size(); ++i) result[i] = std::move(parts[i]);
  return result;
}

}  // namespace Kokkos::Experimental

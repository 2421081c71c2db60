// UnorderedMap.
#pragma once

#include <Kokkos_Bitset.hpp>
#include <granum/containers/unordered_map.hpp>

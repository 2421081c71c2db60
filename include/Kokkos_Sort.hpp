// sort, sort_by_key, BinSort and the nested sorts.
#pragma once

#include <Kokkos_NestedSort.hpp>
#include <granum/sort/bin_sort.hpp>
#include <granum/sort/sort.hpp>

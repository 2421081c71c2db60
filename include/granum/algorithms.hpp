// granum::reduce_by_key, scan_by_key, exclusive_scan_by_key, lower_bound, upper_bound and the stable sorts.
#pragma once

#include <granum/algorithms/bounds.hpp>
#include <granum/algorithms/by_key.hpp>
#include <granum/sort/sort.hpp>

// granum::reduce_by_key, scan_by_key, exclusive_scan_by_key, lower_bound and upper_bound.
#pragma once

#include <granum/algorithms/bounds.hpp>
#include <granum/algorithms/by_key.hpp>

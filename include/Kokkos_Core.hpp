// The whole core: Views, parallel dispatch, start-up, tools and the basics.
#pragma once

#if __cplusplus < 202002L
#error "Granum needs C++20, as Kokkos 5 does; compile with -std=c++20 or later"
#endif

#include <granum/atomic/atomics.hpp>
#include <granum/compat/atomics.hpp>
#include <granum/compat/clock_tic.hpp>
#include <granum/compat/hints.hpp>
#include <granum/compat/layout_iterate_type_selector.hpp>
#include <granum/compat/mdspan_macros.hpp>
#include <granum/compat/memory_space_access.hpp>
#include <granum/compat/own_memory_space.hpp>
#include <granum/compat/policy_extras.hpp>
#include <granum/compat/retired_view_names.hpp>
#include <granum/compat/type_info.hpp>
#include <granum/compat/type_list.hpp>
#include <granum/compat/view_hooks.hpp>
#include <granum/compat/view_mapping.hpp>
#include <granum/compat/view_offset.hpp>
#include <granum/containers/crs.hpp>
#include <granum/containers/memory_pool.hpp>
#include <granum/containers/work_graph.hpp>
#include <granum/mdspan/submdspan.hpp>
#include <granum/numerics/bits.hpp>
#include <granum/numerics/complex.hpp>
#include <granum/numerics/half.hpp>
#include <granum/numerics/math.hpp>
#include <granum/numerics/numbers.hpp>
#include <granum/numerics/numeric_traits.hpp>
#include <granum/numerics/special_functions.hpp>
#include <granum/parallel/for.hpp>
#include <granum/parallel/local_copy.hpp>
#include <granum/parallel/nested.hpp>
#include <granum/parallel/reduce.hpp>
#include <granum/parallel/scan.hpp>
#include <granum/parallel/span_copy.hpp>
#include <granum/parallel/unique_token.hpp>
#include <granum/policy/compared_reducers.hpp>
#include <granum/runtime/bad_alloc.hpp>
#include <granum/runtime/hwloc.hpp>
#include <granum/runtime/startup.hpp>
#include <granum/runtime/tools.hpp>
#include <granum/runtime/tuning.hpp>
#include <granum/space/malloc.hpp>
#include <granum/space/partition.hpp>
#include <granum/utility/array.hpp>
#include <granum/utility/detection.hpp>
#include <granum/utility/min_max.hpp>
#include <granum/utility/pair.hpp>
#include <granum/utility/std_includes.hpp>
#include <granum/utility/swap.hpp>
#include <granum/utility/timer.hpp>
#include <granum/view/deep_copy.hpp>
#include <granum/view/iterator.hpp>
#include <granum/view/mdspan_arguments.hpp>
#include <granum/view/mirror.hpp>
#include <granum/view/resize.hpp>

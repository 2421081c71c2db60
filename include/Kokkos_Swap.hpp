// kokkos_swap.
#pragma once

#include <granum/base/swap.hpp>

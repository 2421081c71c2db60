// none_of, for programs that include this header by name.
#pragma once

#include <Kokkos_StdAlgorithms.hpp>

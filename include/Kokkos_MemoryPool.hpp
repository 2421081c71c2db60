// MemoryPool.
#pragma once

#include <Kokkos_Core.hpp>

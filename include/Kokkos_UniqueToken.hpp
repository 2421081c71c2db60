// UniqueToken. Programs expect the rest of the core to come along.
#pragma once

#include <Kokkos_Core.hpp>

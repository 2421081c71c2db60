// KOKKOS_ASSERT, KOKKOS_EXPECTS and KOKKOS_ENSURES.
#pragma once

#include <granum/base/failure.hpp>

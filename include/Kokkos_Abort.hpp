// Kokkos::abort.
#pragma once

#include <granum/base/failure.hpp>

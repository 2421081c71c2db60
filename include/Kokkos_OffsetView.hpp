// Experimental::OffsetView.
#pragma once

#include <Kokkos_Core.hpp>
#include <granum/containers/offset_view.hpp>

// Standard headers that Granum does not need but programs expect from Kokkos_Core.hpp.
// Defining GRANUM_NO_COURTESY_INCLUDES leaves them out.
#pragma once

#include <granum/base/macros.hpp>

#ifndef GRANUM_NO_COURTESY_INCLUDES
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <version>
#ifdef GRANUM_HAS_GPU
#include <set>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif
#endif

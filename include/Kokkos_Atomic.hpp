// Atomic operations and memory fences.
#pragma once

#include <granum/base/atomics.hpp>

// bit_cast, popcount and the other bit functions.
#pragma once

#include <granum/base/bits.hpp>
#include <granum/base/numeric_traits.hpp>

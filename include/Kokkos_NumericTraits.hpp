// infinity, epsilon, finite_max and the other numeric traits.
#pragma once

#include <granum/base/numeric_traits.hpp>

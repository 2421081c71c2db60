// Hashes and comparisons as function objects.
#pragma once

#include <granum/base/functional.hpp>

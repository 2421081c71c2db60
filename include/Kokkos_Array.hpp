// Array and to_array.
#pragma once

#include <granum/base/array.hpp>

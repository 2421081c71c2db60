// is_detected and its relatives.
#pragma once

#include <granum/base/detection.hpp>
#include <granum/base/macros.hpp>

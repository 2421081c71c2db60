// half_t and bhalf_t.
#pragma once

#include <granum/base/half.hpp>
#include <granum/base/reduction_identity.hpp>

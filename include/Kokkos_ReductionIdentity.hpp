// reduction_identity.
#pragma once

#include <granum/base/reduction_identity.hpp>

// granum::Philox.
#pragma once

#include <granum/random/philox.hpp>

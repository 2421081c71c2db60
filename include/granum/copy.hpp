// granum::copy.
#pragma once

#include <granum/view/deep_copy.hpp>

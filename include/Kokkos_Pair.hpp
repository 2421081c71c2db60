// pair, make_pair and tie.
#pragma once

#include <granum/base/pair.hpp>

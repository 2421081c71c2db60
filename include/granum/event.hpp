// granum::Event.
#pragma once

#include <granum/space/event.hpp>

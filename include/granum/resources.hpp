// granum::concurrency, memory_use, set_cache_limit and trim_cache.
#pragma once

#include <granum/space/resources.hpp>

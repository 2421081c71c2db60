// Names a kernel's functor and work tag, from the signatures that compilers print.
#pragma once

#include <string>
#include <string_view>

namespace granum::detail {

// Takes a result of signature_naming, and returns the type as the compiler spells it.
std::string_view type_name(std::string_view signature);

// Shortens such a name for people: `Functor` for a class, and `lambda in Solver::step` or `lambda at main.cpp:12`.
std::string short_type_name(std::string_view name);

}  // namespace granum::detail

// Reports recursion that is too deep.
#include "checked/recursion.hpp"

#include "checked/quiet.hpp"
#include "checked/report.hpp"

namespace granum::detail::checked {

void CallDepth::report_overflow(const void* code) const {
  const Quiet quiet;
  report({.bug = Bug::stack_overflow,
          .code = code,
          .action = "recurses " + std::to_string(deepest_) + " calls deep, with a stack of " +
                    std::to_string(stack_limit) + " bytes,"});
}

}  // namespace granum::detail::checked

# Guards compile time: counts the preprocessed lines that Kokkos_Core.hpp adds to the standard headers it may include.
cmake_minimum_required(VERSION 3.25)

set(budget 8250)
if(CHECKED)
  set(budget 9550)  # with the GPU engine and its checks
endif()
set(allowed granum/utility/std_includes.hpp array concepts cstdio ctime iterator numbers stdexcept string vector)

function(count_lines result)
  list(TRANSFORM ARGN PREPEND "-include;")
  execute_process(COMMAND ${COMPILER} -std=c++20 -E -P -Iinclude ${FLAGS} ${ARGN} -x c++ /dev/null
                  COMMAND grep -c . OUTPUT_VARIABLE lines OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} ${lines} PARENT_SCOPE)
endfunction()

count_lines(standard ${allowed})
count_lines(all ${allowed} Kokkos_Core.hpp)
math(EXPR own "${all} - ${standard}")
message("Kokkos_Core.hpp adds ${own} lines to ${standard} of the standard library's")
if(own GREATER budget)
  message(FATAL_ERROR "That is over the budget of ${budget}; move code into src/, or behind another header")
endif()

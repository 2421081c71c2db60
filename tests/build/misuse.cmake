# Checks that SOURCE fails to compile with one short error, holding the text after "// expect: " on its second line.
cmake_minimum_required(VERSION 3.25)

set(byte_limit 2500)  # about one screen

file(READ ${SOURCE} text)
if(NOT text MATCHES "^[^\n]*\n// expect: ([^\n]+)")
  message(FATAL_ERROR "${SOURCE} lacks its second line, // expect: <text>")
endif()
set(expected "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only -Iinclude ${FLAGS} ${SOURCE}
                RESULT_VARIABLE failed ERROR_VARIABLE output)
message("${output}")

string(REGEX MATCHALL "error: " errors "${output}")
list(LENGTH errors error_count)
string(FIND "${output}" "${expected}" position)
string(LENGTH "${output}" bytes)

if(NOT failed)
  message(FATAL_ERROR "${SOURCE} compiled")
elseif(NOT error_count EQUAL 1)
  message(FATAL_ERROR "${SOURCE} gave ${error_count} errors, not one")
elseif(position EQUAL -1)
  message(FATAL_ERROR "The output does not say: ${expected}")
elseif(COMPILER_ID STREQUAL "GNU" AND bytes GREATER_EQUAL byte_limit)
  message(FATAL_ERROR "${SOURCE} gave ${bytes} bytes of output; the limit is ${byte_limit}")
endif()

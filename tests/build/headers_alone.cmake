# Checks that every header compiles alone.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE headers include/*.hpp)
list(FILTER headers EXCLUDE REGEX "/backend/(cuda|hip|cuda_hip)/")
if(NOT FLAGS MATCHES nanobind)
  list(FILTER headers EXCLUDE REGEX "/nanobind")
endif()
if(NOT CHECKED)
  list(FILTER headers EXCLUDE REGEX "/(backend/checked|engine/gpu)/|checked_copies")
endif()
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only -w -Iinclude ${FLAGS} -x c++ ${headers}
                COMMAND_ERROR_IS_FATAL ANY)

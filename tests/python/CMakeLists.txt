# The tests that need Python with NumPy, nanobind and pytest, and gdb.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(python_flags -isystem ${NB_DIR}/include -isystem ${Python_INCLUDE_DIRS} PARENT_SCOPE)

nanobind_add_module(views NB_SUPPRESS_WARNINGS views.cpp)
add_executable(debugged debugged.cpp)
target_compile_options(debugged PRIVATE -O0 -g)
foreach(target IN ITEMS views debugged)
  target_compile_options(${target} PRIVATE ${granum_warnings})
  target_link_libraries(${target} PRIVATE Kokkos::kokkos)
endforeach()

add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES LABELS python
  ENVIRONMENT "${granum_test_environment};PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};DEBUGGED=$<TARGET_FILE:debugged>")

# The test programs, and the tests that run the compiler or CMake.
include(FetchContent)
set(INSTALL_GTEST OFF)
FetchContent_Declare(googletest
  GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.14.0 GIT_SHALLOW ON SYSTEM
  FIND_PACKAGE_ARGS 1.12 CONFIG NAMES GTest)
FetchContent_MakeAvailable(googletest)

# One program, and one CTest entry, from the files that match the patterns.
function(granum_test_program name label)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE .)
  target_compile_options(${name} PRIVATE ${granum_warnings})
  target_link_libraries(${name} PRIVATE Kokkos::kokkos GTest::gmock GTest::gtest)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${granum_test_environment}")
endfunction()

granum_test_program(granum_tests unit
  support/main.cpp base/*.cpp space/*.cpp view/*.cpp policy/*.cpp parallel/*.cpp runtime/*.cpp)
granum_test_program(granum_huge_tests huge support/main.cpp huge/*.cpp)

# These initialize the library themselves, in child processes, some with a tool loaded.
file(GLOB tool_sources CONFIGURE_DEPENDS startup/tool/*.cpp)
granum_test_program(granum_startup_tests unit startup/*.cpp)
add_library(granum_test_tool MODULE ${tool_sources})
target_compile_options(granum_test_tool PRIVATE ${granum_warnings})
target_link_libraries(granum_startup_tests PRIVATE GTest::gtest_main)
target_compile_definitions(granum_startup_tests PRIVATE GRANUM_TEST_TOOL="$<TARGET_FILE:granum_test_tool>")
add_dependencies(granum_startup_tests granum_test_tool)

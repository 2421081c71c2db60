# Each example is a program, a test, and a target run_<name> that builds and runs it.
set(heat_test_arguments 40 30)  # small enough for Checked

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE Kokkos::kokkos)
  target_compile_options(${name} PRIVATE ${granum_warnings})
  add_custom_target(run_${name} COMMAND ${name} USES_TERMINAL)
  add_test(NAME example.${name} COMMAND ${name} ${${name}_test_arguments})
  set_tests_properties(example.${name} PROPERTIES LABELS example ENVIRONMENT "${granum_test_environment}")
endforeach()

# Each example is a program, a test, and a target run_<name> that builds and runs it.
set(heat_test_arguments 40 30)  # small enough for Checked

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
list(FILTER examples EXCLUDE REGEX "/halo.cpp$")
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE Kokkos::kokkos)
  target_compile_options(${name} PRIVATE ${granum_warnings})
  add_custom_target(run_${name} COMMAND ${name} USES_TERMINAL)
  add_test(NAME example.${name} COMMAND ${name} ${${name}_test_arguments})
  set_tests_properties(example.${name} PROPERTIES LABELS example ENVIRONMENT "${granum_test_environment}")
endforeach()

if(GRANUM_BUILD_MPI_EXAMPLE)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_executable(halo halo.cpp)
  target_link_libraries(halo PRIVATE Kokkos::kokkos MPI::MPI_CXX)
  target_compile_options(halo PRIVATE ${granum_warnings})
  add_test(NAME example.halo COMMAND ${CMAKE_COMMAND} -DMPIEXEC=${MPIEXEC_EXECUTABLE} -DHALO=$<TARGET_FILE:halo>
                                     -P ${CMAKE_CURRENT_SOURCE_DIR}/run_halo.cmake)
  set_tests_properties(example.halo PROPERTIES LABELS example
    ENVIRONMENT "${granum_test_environment};OMPI_MCA_rmaps_base_oversubscribe=1")
endif()

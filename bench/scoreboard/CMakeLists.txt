# The scoreboard. Configured alone, this folder is a client of whichever library find_package(Kokkos) finds.
cmake_minimum_required(VERSION 3.25)
project(GranumScoreboard LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Kokkos REQUIRED)
  # run.py builds Granum with the same options.
  list(TRANSFORM Kokkos_DEVICES PREPEND Kokkos_ENABLE_ OUTPUT_VARIABLE devices)
  list(TRANSFORM Kokkos_ARCH PREPEND Kokkos_ARCH_ OUTPUT_VARIABLE architectures)
  file(WRITE ${PROJECT_BINARY_DIR}/options.txt "${devices};${architectures}")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(granum_scoreboard ${sources})
target_link_libraries(granum_scoreboard PRIVATE Kokkos::kokkos)
target_compile_options(granum_scoreboard PRIVATE ${granum_warnings})

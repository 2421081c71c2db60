# The benchmarks. Configured alone, this folder is a client of whichever library find_package(Kokkos) finds.
cmake_minimum_required(VERSION 3.25)
project(GranumBenchmarks LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Kokkos REQUIRED)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

include(FetchContent)
set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
FetchContent_Declare(benchmark
  GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.8.3 GIT_SHALLOW ON SYSTEM
  FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(benchmark)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(granum_bench ${sources})
target_link_libraries(granum_bench PRIVATE Kokkos::kokkos benchmark::benchmark)
if(NOT PROJECT_IS_TOP_LEVEL)
  target_compile_options(granum_bench PRIVATE ${granum_warnings})
  add_subdirectory(scoreboard)
endif()

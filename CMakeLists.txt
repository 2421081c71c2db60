# Builds the library, under the target and package names that Kokkos programs look for.
cmake_minimum_required(VERSION 3.25)
project(Granum VERSION 0.2.0 DESCRIPTION "An independent implementation of the Kokkos API" LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/toolchain.cmake)
include(cmake/architectures.cmake)
include(cmake/describe.cmake)
include(cmake/forwarding_headers.cmake)
include(cmake/kokkos_check.cmake)
include(cmake/nvcc.cmake)
include(cmake/unity.cmake)

# For our own targets only: clients choose their warnings.
set(granum_warnings "")
if(PROJECT_IS_TOP_LEVEL)
  set(granum_warnings -Wall -Wextra -Wshadow -Wpedantic $<$<BOOL:${GRANUM_WERROR}>:-Werror>)
endif()

set(folders containers copy core host inspect memory numerics planning profile settings tools)
list(TRANSFORM folders REPLACE .+ src/\\0/*.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${folders})
add_library(kokkoscore ${sources})
target_compile_features(kokkoscore PUBLIC cxx_std_20)
target_compile_definitions(kokkoscore
  PRIVATE GRANUM_BUILDING_LIBRARY
  INTERFACE $<$<COMPILE_LANGUAGE:CXX>:KOKKOS_DEPENDENCE>)
target_compile_options(kokkoscore PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${granum_cpu_flags}>" PRIVATE ${granum_warnings})
set(granum_include_directories
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(kokkoscore PUBLIC ${granum_include_directories} PRIVATE src)

if(APPLE)
  # For lgamma_r.
  target_compile_definitions(kokkoscore PRIVATE _REENTRANT)
endif()

find_package(Threads REQUIRED)
target_link_libraries(kokkoscore PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

if(Kokkos_ENABLE_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(kokkoscore PUBLIC OpenMP::OpenMP_CXX)
endif()

if(granum_gpu_vendor)
  include(cmake/gpu.cmake)
elseif(Kokkos_ENABLE_CHECKED)
  include(cmake/checked.cmake)
endif()
granum_unite_folders(kokkoscore)

include(cmake/targets.cmake)
include(cmake/install.cmake)
include(cmake/pkgconfig.cmake)

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  set(granum_test_environment OMP_NUM_THREADS=4 KOKKOS_NUM_THREADS=4 OMP_WAIT_POLICY=passive)
  if(GRANUM_BUILD_EXAMPLES)
    add_subdirectory(examples)
  endif()
  if(GRANUM_BUILD_TESTS)
    add_subdirectory(tests)
  endif()
  if(GRANUM_BUILD_BENCHMARKS)
    add_subdirectory(bench)
  endif()
endif()

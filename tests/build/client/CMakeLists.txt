# A Kokkos client, which checks the targets and variables that such projects rely on.
cmake_minimum_required(VERSION 3.16)
project(Client LANGUAGES CXX)

# Made before Kokkos is known, and with an older standard: neither may matter.
set(CMAKE_CXX_STANDARD 17)
add_library(squares OBJECT sum_of_squares.cpp square.cpp)
set_target_properties(squares PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Kokkos GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(Kokkos)
else()
  find_package(Kokkos 4.2 REQUIRED CONFIG)
  find_package(Kokkos 5.2 REQUIRED)
endif()

function(expect)
  if(NOT (${ARGN}))
    message(SEND_ERROR "Expected: ${ARGN}")
  endif()
endfunction()

foreach(name IN ITEMS kokkos Kokkos::kokkoscore Kokkos::kokkoscontainers Kokkos::kokkosalgorithms Kokkos::kokkossimd)
  expect(TARGET ${name})
endforeach()
expect(NOT TARGET granum_tests AND NOT TARGET heat)
get_target_property(include_directories Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
expect(include_directories)
expect(Kokkos_VERSION VERSION_EQUAL 5.2.0 AND Kokkos_COMPILE_LANGUAGE STREQUAL CXX AND Kokkos_ENABLE_IMPL_VIEW_LEGACY)

string(REPLACE "," ";" EXPECTED_DEVICES "${EXPECTED_DEVICES}")
expect(Kokkos_DEVICES STREQUAL EXPECTED_DEVICES)
foreach(device IN LISTS EXPECTED_DEVICES)
  expect(Kokkos_ENABLE_${device})
endforeach()
if(Kokkos_ENABLE_CUDA)
  expect(Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA AND Kokkos_CUDA_ARCHITECTURES)
  kokkos_check(OPTIONS CUDA_LAMBDA)
endif()

string(TOLOWER "${EXPECTED_DEVICES}" devices)
kokkos_check(DEVICES ${devices} TPLS LibDL RETURN_VALUE has_devices)
kokkos_check(DEVICES ${devices} HIP RETURN_VALUE has_hip)
kokkos_check(ARCH AMD_GFX942 RETURN_VALUE has_amd_gpu)
expect(has_devices AND NOT has_hip AND NOT has_amd_gpu)

# Flags that nvcc would misread if it got them as they are.
target_compile_options(squares PRIVATE -Wall -Werror -pedantic -O1 -O2 -Wp,-DFIRST=1,-DSECOND=2)
target_compile_definitions(squares PRIVATE "NUMBERS=3,4" [[TEXT="it's a, \\b"]])
target_link_libraries(squares PUBLIC Kokkos::kokkos)

add_executable(program program.cpp)
target_link_libraries(program PRIVATE squares)
target_link_options(program PRIVATE LINKER:-z,now)

add_library(plugin MODULE)
target_link_libraries(plugin PRIVATE squares)
add_executable(loader loader.cpp)
target_link_libraries(loader PRIVATE ${CMAKE_DL_LIBS})
if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
  target_compile_definitions(loader PRIVATE COMPILER_IS_WRAPPER)
endif()

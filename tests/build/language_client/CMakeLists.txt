# A Kokkos client whose kernels are compiled in CMake's own CUDA or HIP language.
cmake_minimum_required(VERSION 3.25)
project(LanguageClient LANGUAGES CXX ${LANGUAGE})

find_package(Kokkos REQUIRED)

set(source ../../../examples/heat.cpp)
set_source_files_properties(${source} PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(heat ${source})
target_link_libraries(heat PRIVATE Kokkos::kokkos)

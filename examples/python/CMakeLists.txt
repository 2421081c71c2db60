# A Python module. `pip install` builds it, with OpenMP unless it is told otherwise.
cmake_minimum_required(VERSION 3.25)
project(Poisson LANGUAGES CXX)

find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

if(Kokkos_ROOT)
  find_package(Kokkos REQUIRED)
else()
  option(Kokkos_ENABLE_OPENMP "The OpenMP back end" ON)
  add_subdirectory(../.. granum EXCLUDE_FROM_ALL)
endif()

# Without NOMINSIZE, nanobind would optimize the kernels for size.
nanobind_add_module(poisson NOMINSIZE poisson.cpp)
target_link_libraries(poisson PRIVATE Kokkos::kokkos)
install(TARGETS poisson LIBRARY DESTINATION . COMPONENT python)

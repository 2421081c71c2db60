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
  granum_unite_folders(${name})
  target_include_directories(${name} PRIVATE . ../src)
  target_compile_options(${name} PRIVATE ${granum_warnings})
  target_link_libraries(${name} PRIVATE Kokkos::kokkos GTest::gmock GTest::gtest)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${granum_test_environment}")
  # Beside a compiler, the threads of a team lose a time slice at each barrier. Checked's teams are fibers.
  if(NOT Kokkos_ENABLE_CHECKED)
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endfunction()

set(folders utility numerics atomic simd mdspan space memory view copy planning parallel tools algorithms sort random
            containers graph compat programs)
if(Kokkos_ENABLE_CHECKED)
  list(APPEND folders checked)
endif()
if(GRANUM_CHECKED_AS_CUDA)
  # The other folders have kernels of CUDA's own, or name granum::Checked.
  set(folders checked_as_cuda)
endif()
if(GRANUM_TEST_FOLDERS)
  set(folders ${GRANUM_TEST_FOLDERS})
endif()
list(TRANSFORM folders APPEND /*.cpp)
granum_test_program(granum_tests unit support/*.cpp ${folders})
if(granum_gpu_vendor)
  # A GPU compiler takes minutes for a whole folder, which would leave most cores idle.
  set_target_properties(granum_tests PROPERTIES UNITY_BUILD OFF)
endif()
if(APPLE)
  # Its linker cannot wrap a function, and it has no /proc.
  set_source_files_properties(support/failing.cpp memory/failures.cpp startup/footprint.cpp
    PROPERTIES HEADER_FILE_ONLY ON)
else()
  target_link_options(granum_tests PRIVATE
    LINKER:--wrap=_Znwm,--wrap=posix_memalign,--wrap=_ZN6granum6detail3gpu6vendor8allocateENS0_10MemoryKindEm)
endif()
granum_test_program(granum_huge_tests huge support/main.cpp huge/*.cpp)
if(GRANUM_BUILD_MPI_TESTS)
  find_package(MPI REQUIRED COMPONENTS CXX)
  granum_test_program(granum_mpi_tests mpi support/main.cpp checked_mpi/*.cpp)
  target_compile_definitions(granum_mpi_tests PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(granum_mpi_tests PRIVATE MPI::MPI_CXX)
endif()

if(GRANUM_BUILD_PYTHON_TESTS)
  add_subdirectory(python)
endif()

# These initialize the library themselves, in child processes, some with a tool loaded.
file(GLOB tool_sources CONFIGURE_DEPENDS startup/tool/*.cpp)
granum_test_program(granum_startup_tests unit startup/*.cpp)
add_library(granum_test_tool MODULE ${tool_sources})
# A tool declares the interface's structs under its own names, which UBSan would take for wrong function types.
target_compile_options(granum_test_tool PRIVATE ${granum_warnings} -fno-sanitize=undefined)
target_link_libraries(granum_startup_tests PRIVATE GTest::gtest_main)
target_compile_definitions(granum_startup_tests PRIVATE GRANUM_TEST_TOOL="$<TARGET_FILE:granum_test_tool>")
add_dependencies(granum_startup_tests granum_test_tool)

if(Kokkos_ENABLE_CUDA AND granum_uses_nvcc AND NOT granum_relocatable)
  granum_test_program(granum_specializer_tests unit specializer/*.cpp)
  set_target_properties(granum_specializer_tests PROPERTIES UNITY_BUILD OFF)
  set_source_files_properties(specializer/other_flags.cpp PROPERTIES COMPILE_OPTIONS --use_fast_math)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
    # As in CUDA 12, so that two files share the address of a kernel.
    target_compile_options(granum_specializer_tests PRIVATE -static-global-template-stub=false)
  endif()
  target_compile_definitions(granum_specializer_tests PRIVATE GRANUM_PTXAS="${granum_ptxas}")
  target_link_libraries(granum_specializer_tests PRIVATE GTest::gtest_main)

  add_test(NAME granum_tests.specialized COMMAND granum_tests)
  set_tests_properties(granum_tests.specialized PROPERTIES
    LABELS huge ENVIRONMENT "${granum_test_environment};GRANUM_SPECIALIZE_AT_ONCE=1")
endif()

# The tests that only parse a file give it no flags but these.
set(parse_flags "-I${PROJECT_BINARY_DIR}/include" ${python_flags})
if(Kokkos_ENABLE_CHECKED)
  list(APPEND parse_flags -fsanitize=thread)
endif()

# The messages under test come from the host compiler, which cannot compile a GPU build's kernels.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  file(GLOB misuses CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} misuse/*.cpp)
  foreach(source IN LISTS misuses)
    cmake_path(GET source STEM name)
    # Relative paths, so that the size of the output does not depend on where the clone is.
    add_test(NAME misuse.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DCOMPILER=${CMAKE_CXX_COMPILER}
              -DCOMPILER_ID=${CMAKE_CXX_COMPILER_ID} "-DFLAGS=${parse_flags}"
              -P tests/build/misuse.cmake)
    set_tests_properties(misuse.${name} PROPERTIES LABELS misuse)
  endforeach()
endif()

if(Kokkos_ENABLE_CHECKED)
  add_test(NAME build.uninstrumented_file WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -Iinclude -I${PROJECT_BINARY_DIR}/include -x c++ include/Kokkos_Macros.hpp)
  set_tests_properties(build.uninstrumented_file PROPERTIES
    LABELS build PASS_REGULAR_EXPRESSION "error: [^\n]*Checked would not see this file: link its target")
endif()

add_test(NAME build.nvcc_wrapper WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND bash tests/build/nvcc_wrapper.sh)
set_tests_properties(build.nvcc_wrapper PROPERTIES LABELS build)

set(scripts layers)
if(Kokkos_ENABLE_CUDA AND granum_uses_nvcc)
  list(APPEND scripts kernel_count)
elseif(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  list(APPEND scripts header_lines samples headers_alone headers_bring launcher)
endif()
foreach(script IN LISTS scripts)
  add_test(NAME build.${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DNVCC=${CUDAToolkit_NVCC_EXECUTABLE}
            -DCHECKED=${Kokkos_ENABLE_CHECKED} -DGENERATED=${PROJECT_BINARY_DIR}/include "-DFLAGS=${parse_flags}"
            "-DGENERATOR=${CMAKE_GENERATOR}" -P tests/build/${script}.cmake)
  set_tests_properties(build.${script} PROPERTIES LABELS build)
endforeach()
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  set_tests_properties(build.headers_alone PROPERTIES LABELS huge)
  foreach(kind IN ITEMS type variable function)
    add_test(NAME build.own_${kind}_names WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND ${CMAKE_COMMAND} -DKIND=${kind} -DCOMPILER=${CMAKE_CXX_COMPILER} -DGENERATED=${PROJECT_BINARY_DIR}/include
              "-DFLAGS=${parse_flags}" -P tests/build/own_names.cmake)
    set_tests_properties(build.own_${kind}_names PROPERTIES LABELS build)
  endforeach()
endif()

# A client project starts from the same choices as this build.
set(settings "")
foreach(name IN ITEMS CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS CMAKE_UNITY_BUILD
                      CUDAToolkit_ROOT HIP_PLATFORM ROCM_PATH)
  string(APPEND settings "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
endforeach()
foreach(name IN LISTS Kokkos_ARCH)
  string(APPEND settings "set(Kokkos_ARCH_${name} ON CACHE BOOL \"\")\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/client_settings.cmake "${settings}")
foreach(route IN ITEMS installed archived in_place fetched)
  add_test(NAME build.${route}_client
    COMMAND ${CMAKE_COMMAND} -DROUTE=${route} "-DGENERATOR=${CMAKE_GENERATOR}" "-DDEVICES=${Kokkos_DEVICES}"
            -DGRANUM_SOURCE=${PROJECT_SOURCE_DIR} -DGRANUM_BUILD=${PROJECT_BINARY_DIR}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/build/client.cmake)
  set_tests_properties(build.${route}_client PROPERTIES LABELS build ENVIRONMENT "${granum_test_environment}")
endforeach()

if(granum_gpu_vendor)
  set(language_options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DKokkos_DIR=${PROJECT_BINARY_DIR})
  if(granum_gpu_language STREQUAL CUDA)
    list(APPEND language_options -DCMAKE_CUDA_COMPILER=${CUDAToolkit_NVCC_EXECUTABLE})
  elseif(CMAKE_HIP_COMPILER)
    list(APPEND language_options -DCMAKE_HIP_COMPILER=${CMAKE_HIP_COMPILER} "-DCMAKE_HIP_FLAGS=${CMAKE_HIP_FLAGS}")
  endif()
  if(granum_uses_nvcc OR Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE)
    list(GET granum_gpu_capabilities 0 architecture)
    add_test(NAME build.language_client
      COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/build/language_client language_client
              --build-generator ${CMAKE_GENERATOR} --build-options ${language_options}
              -DLANGUAGE=${granum_gpu_language} -DCMAKE_${granum_gpu_language}_ARCHITECTURES=${architecture})
    set_tests_properties(build.language_client PROPERTIES LABELS build)
  endif()
endif()

# Sends C++ files to nvcc, whatever compiler the project chose.
#
# Every target gets bin/nvcc_wrapper as its outermost launcher. The script leaves a command alone unless it defines
# GRANUM_USE_NVCC, which a target inherits from Kokkos::kokkos. nvcc's own flags ride on the launcher, so that
# compile_commands.json and try_compile see only what the host compiler understands.
cmake_policy(VERSION 3.25)

# The arguments after the script are flags for nvcc.
function(granum_launch_nvcc wrapper)
  get_property(scheduled GLOBAL PROPERTY GRANUM_LAUNCHER SET)
  set_property(GLOBAL PROPERTY GRANUM_LAUNCHER
               ${wrapper} --launch ${CUDAToolkit_NVCC_EXECUTABLE} ${CMAKE_CXX_COMPILER} ${ARGN} --)
  if(NOT scheduled)
    # At the very end, all targets exist and have the launchers that the project wants.
    cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL granum_add_launchers ${CMAKE_SOURCE_DIR})
  endif()
endfunction()

function(granum_add_launchers directory)
  get_property(ours GLOBAL PROPERTY GRANUM_LAUNCHER)
  set(properties CXX_COMPILER_LAUNCHER)
  if("-rdc=true" IN_LIST ours)
    list(APPEND properties CXX_LINKER_LAUNCHER)
  endif()
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    foreach(property IN LISTS properties)
      get_property(theirs TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${target} PROPERTY ${property} ${ours} ${theirs})
    endforeach()
  endforeach()
  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    granum_add_launchers(${child})
  endforeach()
endfunction()

# kokkos_compilation([GLOBAL] [PROJECT] [DIRECTORY path...] [TARGET name...] [SOURCE file...])
# Marks what nvcc compiles in a project that asked for the separable_compilation component.
function(kokkos_compilation)
  cmake_parse_arguments(PARSE_ARGV 0 marked "GLOBAL;PROJECT" "" "DIRECTORY;TARGET;SOURCE")
  if(marked_GLOBAL)
    list(APPEND marked_DIRECTORY ${CMAKE_SOURCE_DIR})
  endif()
  if(marked_PROJECT)
    list(APPEND marked_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  foreach(directory IN LISTS marked_DIRECTORY)
    set_property(DIRECTORY ${directory} APPEND PROPERTY COMPILE_DEFINITIONS GRANUM_USE_NVCC)
    get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
    kokkos_compilation(DIRECTORY ${children})
  endforeach()
  set_property(TARGET ${marked_TARGET} APPEND PROPERTY COMPILE_DEFINITIONS GRANUM_USE_NVCC)
  set_property(SOURCE ${marked_SOURCE} APPEND PROPERTY COMPILE_DEFINITIONS GRANUM_USE_NVCC)
endfunction()

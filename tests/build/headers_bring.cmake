# Checks that each header brings the others that programs count on, and that the generated ones lead somewhere.
cmake_minimum_required(VERSION 3.25)

function(expect header)
  execute_process(COMMAND ${COMPILER} -std=c++20 -M -Iinclude ${FLAGS} -include ${header} -x c++ /dev/null
                  OUTPUT_VARIABLE files COMMAND_ERROR_IS_FATAL ANY)
  foreach(name IN LISTS ARGN)
    if(NOT files MATCHES "/${name}(\\.hpp)?[ \n]")
      message(SEND_ERROR "${header} does not bring ${name}")
    endif()
  endforeach()
endfunction()

expect(Kokkos_Core.hpp atomic dlfcn.h mutex numeric optional span thread)
expect(Kokkos_Array.hpp failure swap algorithm string)
expect(Kokkos_Complex.hpp atomics math numeric_traits reduction_identity)
expect(Kokkos_MinMax.hpp pair swap)
expect(Kokkos_Timer.hpp macros chrono)
expect(Kokkos_UnorderedMap.hpp bitset functional iomanip)
expect(Kokkos_Layout.hpp layouts)
expect(impl/Kokkos_Utilities.hpp compat/type_list)
expect(mdspan/mdspan.hpp submdspan mdspan_macros)

# Configure scripts look for a header by preprocessing it, in the compiler's default standard.
execute_process(COMMAND ${COMPILER} -std=c++17 -E -Iinclude ${FLAGS} -include Kokkos_Core.hpp -x c++ /dev/null
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE generated RELATIVE ${GENERATED} ${GENERATED}/Kokkos*.hpp ${GENERATED}/*/Kokkos*.hpp)
foreach(header IN LISTS generated)
  file(READ ${GENERATED}/${header} text)
  string(REGEX REPLACE ".*<(.*)>.*" "\\1" whole "${text}")
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include/${header} OR NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include/${whole})
    message(SEND_ERROR "${header} is in include/ as well, or ${whole} is not; correct cmake/forwarding_headers.cmake")
  endif()
endforeach()

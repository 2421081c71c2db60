# Checks that a layer includes only itself and earlier layers, and that vendor macros stay in base/ and backend/.
cmake_minimum_required(VERSION 3.25)

set(layers base simd mdspan runtime space backend engine view policy parallel algorithms sort random containers graph)
set(vendor_layers base backend)

file(GLOB_RECURSE headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*)
if(NOT headers)
  message(FATAL_ERROR "No headers found; run this in the root of the repository")
endif()

foreach(header IN LISTS headers)
  file(READ include/${header} text)
  set(layer "")
  if(header MATCHES "^granum/([^/]+)/")
    set(layer ${CMAKE_MATCH_1})
  endif()

  if(NOT layer IN_LIST vendor_layers AND text MATCHES "__CUDA_ARCH__|__CUDACC__|threadIdx")
    message(SEND_ERROR "${header} uses ${CMAKE_MATCH_0}, which belongs in base/, backend/ or src/")
  endif()

  # Headers outside the layers are public, and include what they like.
  if(NOT layer)
    continue()
  endif()
  list(FIND layers ${layer} level)
  if(level EQUAL -1)
    message(SEND_ERROR "${header} is in no known layer; give ${layer} its place in tests/build/layers.cmake")
    continue()
  endif()
  list(SUBLIST layers 0 ${level} allowed)
  string(JOIN "|" allowed ${allowed} ${layer})

  string(REGEX MATCHALL "#include *[<\"](granum/|Kokkos|\\.\\./)[^>\"]*" includes "${text}")
  list(TRANSFORM includes REPLACE "#include *." "")
  list(FILTER includes EXCLUDE REGEX "^granum/(config\\.hpp$|(${allowed})/)")
  foreach(included IN LISTS includes)
    message(SEND_ERROR "${header} includes ${included}, but may include only granum/(${allowed})/")
  endforeach()
endforeach()

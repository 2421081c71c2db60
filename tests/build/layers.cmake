# Checks that a layer includes only itself and earlier layers, and that a vendor's code stays in that vendor's folders.
cmake_minimum_required(VERSION 3.25)

set(layers base utility numerics atomic simd mdspan runtime space backend engine view policy parallel algorithms sort
           random containers graph compat)
# Some parts of a back end are needed earlier. They belong to these layers, whichever back end they are from.
set(layer_of_compiler base)
set(layer_of_intrinsics base)
set(layer_of_hooks base)
set(layer_of_atomics atomic)
set(layer_of_locks atomic)
set(layer_of_spaces space)

string(JOIN "|" vendor_words
  "__HIP[A-Z_]*" "KOKKOS_[A-Z_]*HIP" "hip[A-Z][A-Za-z]*" "hip::" "Kokkos::HIP" "<(hip|rocprim)/" "__builtin_amdgcn"
  "__CUDA[A-Z_]*" __NVCC__ "KOKKOS_[A-Z_]*(CUDA|NVCC)" "NV_[A-Z_]+" "nv_[a-z_]+" "cuda[A-Z][A-Za-z]*" "cuda::" "cub::"
  "Kokkos::Cuda" "<cu(da|b)[a-z_/]*" "backend/cuda/" "(thread|block)Idx" "__(device|global|shared)__"
  "atomic[A-Z][a-z]*" "__(syncthreads|syncwarp|threadfence|shfl|trap|isShared|popc|clz)")

function(find_layer path result)
  set(${result} "" PARENT_SCOPE)
  cmake_path(GET path STEM stem)
  if(path MATCHES "granum/backend/" AND DEFINED layer_of_${stem})
    set(${result} ${layer_of_${stem}} PARENT_SCOPE)
  elseif(path MATCHES "granum/([^/]+)/")
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
  endif()
endfunction()

function(check_includes path code)
  find_layer(${path} layer)
  # Headers outside the layers are public, and include what they like.
  if(NOT layer)
    return()
  endif()
  list(FIND layers ${layer} level)
  if(level EQUAL -1)
    message(SEND_ERROR "${path} is in no known layer; give ${layer} its place in tests/build/layers.cmake")
  endif()
  string(REGEX MATCHALL "#include *[<\"](granum/|Kokkos|\\.\\./)[^>\"]*" includes "${code}")
  list(FILTER includes EXCLUDE REGEX "granum/config\\.hpp")
  foreach(included IN LISTS includes)
    find_layer("${included}" other)
    list(FIND layers "${other}" other_level)
    if(other_level EQUAL -1 OR other_level GREATER level)
      message(SEND_ERROR "${path} has ${included}, which is not in layer ${layer} or an earlier one")
    endif()
  endforeach()
endfunction()

file(GLOB_RECURSE files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/* src/*)
if(NOT files)
  message(FATAL_ERROR "No files found; run this in the root of the repository")
endif()

foreach(path IN LISTS files)
  file(READ ${path} code)
  string(REGEX REPLACE "//[^\n]*" "" code "${code}")
  check_includes(${path} "${code}")
  # A message may name a vendor's function.
  string(REGEX REPLACE "\"[a-z]+ [^\"\n]*\"" "" code "${code}")
  # The headers directly in backend/ choose among the vendors.
  if(NOT path MATCHES "/(cuda|hip|cuda_hip)/|/backend/[^/]+$" AND code MATCHES "[^A-Za-z_](${vendor_words})")
    message(SEND_ERROR "${path} uses ${CMAKE_MATCH_1}, which belongs in that vendor's folders")
  endif()
  if(path MATCHES "^src/[^/]+$")
    message(SEND_ERROR "${path} is in no folder; move it to the one for its job")
  endif()
  if(code MATCHES "using namespace (granum::)?detail")
    message(SEND_ERROR "${path} has a using-directive, which makes our names collide with a program's; qualify them")
  endif()
  if(path MATCHES "^include/" AND NOT path MATCHES "/compat/" AND code MATCHES "namespace (Kokkos::)?Impl")
    message(SEND_ERROR "${path} declares a name in Kokkos::Impl; move it to compat/, with a program that needs it")
  endif()
endforeach()

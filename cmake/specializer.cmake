# Adds the run-time specialization of hot kernels to a Cuda build, and the flags that it needs from nvcc.

file(GLOB specializer_sources CONFIGURE_DEPENDS src/cuda/specialize/*.cpp)
target_sources(kokkoscore PRIVATE ${specializer_sources})
set(granum_ptxas ${granum_cuda_tools}/ptxas)
target_compile_definitions(kokkoscore PRIVATE GRANUM_SPECIALIZES)
set_property(SOURCE ${specializer_sources} APPEND PROPERTY COMPILE_DEFINITIONS "GRANUM_PTXAS=\"${granum_ptxas}\"")

if(NOT granum_relocatable)
  # nvcc still fuses products and sums, but now only in the PTX, which all variants of a kernel share.
  list(APPEND granum_nvcc_flags -Xptxas=--fmad=false)
  # This is LZ4, the only compression of earlier toolkits.
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND granum_nvcc_flags --compress-mode=speed)
  endif()
endif()

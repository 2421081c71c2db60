# Adds the Cuda back end to the library.

file(GLOB gpu_sources CONFIGURE_DEPENDS src/gpu/*.cpp src/cuda/*.cpp)
target_sources(kokkos PRIVATE ${gpu_sources})

# nvcc takes several times as long as the host compiler, so it gets only the files with device code.
set(kernel_sources ${gpu_sources})
list(FILTER kernel_sources INCLUDE REGEX "_kernels\\.cpp$")
kokkos_compilation(SOURCE ${kernel_sources})

# The runtime loads the driver on demand. Linking libcuda would stop programs from starting where there is none.
target_link_libraries(kokkos PUBLIC CUDA::cudart)
set_target_properties(kokkos PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(granum_nvcc_flags --extended-lambda)
if(Kokkos_ENABLE_CUDA_CONSTEXPR)
  list(APPEND granum_nvcc_flags --expt-relaxed-constexpr)
endif()
if(Kokkos_ENABLE_DEBUG)
  list(APPEND granum_nvcc_flags -lineinfo)
endif()
target_compile_options(kokkos INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${granum_nvcc_flags}>")

list(APPEND granum_nvcc_flags ${granum_gpu_flags})
if(Kokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
  list(APPEND granum_nvcc_flags -rdc=true)
  target_link_options(kokkos INTERFACE $<$<LINK_LANGUAGE:CXX>:-DGRANUM_USE_NVCC>)
endif()

# KokkosConfig.cmake does the same for an installed copy, unless the client marks its files itself.
target_compile_definitions(kokkos INTERFACE $<BUILD_INTERFACE:GRANUM_USE_NVCC>)
if(GRANUM_WERROR)
  set(strict --Werror=all-warnings)
else()
  set(strict "")
endif()
granum_launch_nvcc(${PROJECT_SOURCE_DIR}/bin/nvcc_wrapper ${granum_nvcc_flags} ${strict})

# Guards compile time: each parallel call in kernel_count.cpp emits one GPU kernel, and nothing else there emits any.
cmake_minimum_required(VERSION 3.25)

set(source ${CMAKE_CURRENT_LIST_DIR}/kernel_count.cpp)
execute_process(COMMAND ${NVCC} -ccbin ${COMPILER} -std=c++20 --extended-lambda -ptx -Iinclude -I${GENERATED} -x cu
                        ${source} -o ${GENERATED}/../kernel_count.ptx COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS ${GENERATED}/../kernel_count.ptx kernels REGEX "\\.entry ")
file(STRINGS ${source} calls REGEX "Kokkos::parallel_")
list(LENGTH kernels kernel_count)
list(LENGTH calls call_count)
if(NOT kernel_count EQUAL call_count)
  message(FATAL_ERROR "${call_count} parallel calls emit ${kernel_count} kernels: ${kernels}")
endif()

# Adds the Checked back end to the library.

file(GLOB gpu_sources CONFIGURE_DEPENDS src/gpu/*.cpp src/checked/*.cpp src/checked/advice/*.cpp src/checked/mpi/*.cpp)
if(GRANUM_CHECKED_AS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS src/checked/cuda/*.cpp)
  list(TRANSFORM gpu_sources REPLACE ".*/checked/spaces\\.cpp$" "${cuda_sources}")
  foreach(name IN ITEMS cuda cuda_runtime cuda_runtime_api)
    file(CONFIGURE OUTPUT include/${name}.h CONTENT "#include <granum/backend/checked/cuda/runtime.hpp>\n")
  endforeach()
endif()
target_sources(kokkoscore PRIVATE ${gpu_sources})
# Every load and store of a program goes through the library, so it is optimized in a Debug build too.
target_compile_options(kokkoscore PRIVATE -O3)
if(APPLE)
  # For makecontext.
  target_compile_definitions(kokkoscore PRIVATE _XOPEN_SOURCE=700 _DARWIN_C_SOURCE)
endif()
if(GRANUM_CHECKED_MPI)
  target_compile_definitions(kokkoscore PRIVATE GRANUM_CHECKED_MPI)
endif()

# Clients are compiled as for ThreadSanitizer, but not linked with it: the library has the functions that they call.
# Their compiler need not be ours.
set(granum_checked_flags
  -fsanitize=thread -fno-lto -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
  # A fortified memcpy goes straight to the C library. Distributions pass the macro through -Wp, which comes last.
  -U_FORTIFY_SOURCE -Wp,-U_FORTIFY_SOURCE "SHELL:-include granum/base/checked_copies.hpp"
  # The compiler cannot tell that one of KOKKOS_IF_ON_HOST and _DEVICE always runs.
  -Wno-return-type)
set(granum_checked_flags_GNU
  --param=tsan-instrument-func-entry-exit=0 --param=tsan-distinguish-volatile=1 -Wno-tsan
  # A virtual call that has become a direct one cannot be judged.
  -fno-devirtualize
  # Only g++ can leave out the standard library and lambdas, so only there are unmarked functions found.
  -finstrument-functions -finstrument-functions-exclude-function-list=lambda
  -finstrument-functions-exclude-file-list=/include/c++/,/usr/include/,include/granum/,include/Kokkos_)
# clang instruments last, and would skip wide vectors and the read in `x += y`.
set(granum_checked_flags_Clang
  -fno-sanitize-thread-func-entry-exit -fno-vectorize -fno-slp-vectorize
  # addr2line misses the inlined calls in its DWARF 5.
  -fdebug-default-version=4
  "SHELL:-mllvm -tsan-distinguish-volatile" "SHELL:-mllvm -tsan-instrument-read-before-write")
# Padding that holds what was on the stack would make equal structs differ. g++ 11 cannot clear it.
list(APPEND granum_checked_flags_Clang -ftrivial-auto-var-init=zero)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  list(APPEND granum_checked_flags_GNU -ftrivial-auto-var-init=zero)
endif()
set(granum_checked_flags_AppleClang ${granum_checked_flags_Clang})
# They have a target of their own because VPIC writes kokkoscore's options to a file, where these conditions are errors.
add_library(granum_checked INTERFACE)
target_link_libraries(kokkoscore INTERFACE granum_checked)
target_include_directories(granum_checked INTERFACE ${granum_include_directories})
install(TARGETS granum_checked EXPORT KokkosTargets)
target_compile_options(granum_checked INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${granum_checked_flags}>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${granum_checked_flags_GNU}>"
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:${granum_checked_flags_Clang}>")

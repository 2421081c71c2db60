# Builds and runs the project in client/, against a moved installation or with Granum embedded as a shared library.
cmake_minimum_required(VERSION 3.25)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The spaces in these paths are part of the test.
set(work "${GRANUM_BUILD}/tests/${ROUTE} client")
file(REMOVE_RECURSE ${work})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/client/ DESTINATION ${work}/source)

if(ROUTE STREQUAL "installed")
  run(${CMAKE_COMMAND} --install ${GRANUM_BUILD} --prefix "${work}/first place")
  file(RENAME "${work}/first place" "${work}/second place")
  set(options "-DKokkos_ROOT=${work}/second place")
else()
  list(TRANSFORM DEVICES REPLACE ".+" "-DKokkos_ENABLE_\\0=ON" OUTPUT_VARIABLE options)
  list(APPEND options -DEMBED=${GRANUM_SOURCE} -DBUILD_SHARED_LIBS=ON -DKokkos_ENABLE_NO_SUCH_OPTION=ON)
endif()

list(JOIN DEVICES , devices)
run(${CMAKE_COMMAND} -S ${work}/source -B ${work}/build -G ${GENERATOR} -C ${GRANUM_BUILD}/tests/client_settings.cmake
    -DEXPECTED_DEVICES=${devices} ${options})
run(${CMAKE_COMMAND} --build ${work}/build)
run(${work}/build/program)
run(${work}/build/loader ${work}/build/libplugin.so)

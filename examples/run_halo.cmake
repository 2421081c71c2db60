# Runs the halo example on 1, 2 and 4 ranks, which must all print the same.
foreach(ranks IN ITEMS 1 2 4)
  execute_process(COMMAND ${MPIEXEC} -n ${ranks} ${HALO}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  message(STATUS "ranks: ${ranks}, ${output}")
  if(ranks EQUAL 1)
    set(on_one_rank "${output}")
  elseif(NOT output STREQUAL on_one_rank)
    message(FATAL_ERROR "The result on ${ranks} ranks differs from that on one")
  endif()
endforeach()
